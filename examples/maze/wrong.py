"""Wrong: an index of -1 is no error in Python, so the search wraps round the top and left."""

from collections import deque


def shortest(maze: list[str]) -> int:
    start = next((row, line.index("S")) for row, line in enumerate(maze) if "S" in line)
    queue, seen = deque([(start, 0)]), {start}
    while queue:
        (row, col), steps = queue.popleft()
        if maze[row][col] == "E":
            return steps
        for r, c in [(row - 1, col), (row + 1, col), (row, col - 1), (row, col + 1)]:
            try:
                if maze[r][c] != "#" and (r, c) not in seen:
                    seen.add((r, c))
                    queue.append(((r, c), steps + 1))
            except IndexError:
                pass
    return -1


print(shortest([input() for _ in range(int(input().split()[0]))]))
