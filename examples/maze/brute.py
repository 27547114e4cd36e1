"""Grows the set of reached cells one step at a time."""

rows, cols = map(int, input().split())
cells = {(row, col): cell for row in range(rows) for col, cell in enumerate(input())}
unseen = {at for at, cell in cells.items() if cell in ".E"}
front = {at for at, cell in cells.items() if cell == "S"}
steps = 0
while front and all(cells[at] != "E" for at in front):
    near = {at for r, c in front for at in [(r - 1, c), (r + 1, c), (r, c - 1), (r, c + 1)]}
    front = near & unseen
    unseen -= front
    steps += 1
print(steps if front else -1)
