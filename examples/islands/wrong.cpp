// Wrong: the search never goes up, since "the rows above are already done".
#include <iostream>

int rows, cols, land[52][52];

void sink(int row, int col) {
    if (!land[row][col]) return;
    land[row][col] = 0;
    for (int down = 0; down <= 1; down++)
        for (int right = -1; right <= 1; right++) sink(row + down, col + right);
}

int main() {
    std::cin >> cols >> rows;
    for (int row = 1; row <= rows; row++)
        for (int col = 1; col <= cols; col++) std::cin >> land[row][col];
    int islands = 0;
    for (int row = 1; row <= rows; row++)
        for (int col = 1; col <= cols; col++) {
            islands += land[row][col];
            sink(row, col);
        }
    std::cout << islands << '\n';
}
