"""Takes islands out of the set of land cells until none is left."""

cols, rows = map(int, input().split())
land = {(r, c) for r in range(rows) for c, cell in enumerate(input().split()) if cell == "1"}
islands = 0
while land:
    islands += 1
    shore = [land.pop()]
    while shore:
        row, col = shore.pop()
        near = land & {(row + r, col + c) for r in (-1, 0, 1) for c in (-1, 0, 1)}
        land -= near
        shore += near
print(islands)
