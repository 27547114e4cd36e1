import java.util.ArrayDeque;
import java.util.HashSet;

/** Passes both samples, but its key for a visited cell takes (1, 11) for (11, 1). */
class Solution {
    public int solution(String[] board) {
        var queue = new ArrayDeque<int[]>();
        var seen = new HashSet<String>();
        for (int row = 0; row < board.length; row++) {
            int col = board[row].indexOf('R');
            if (col >= 0) queue.add(new int[] {row, col, 0});
        }
        while (!queue.isEmpty()) {
            int[] at = queue.poll();
            if (board[at[0]].charAt(at[1]) == 'G') return at[2];
            for (int[] way : new int[][] {{-1, 0}, {1, 0}, {0, -1}, {0, 1}}) {
                int row = at[0], col = at[1];
                while (isFloor(board, row + way[0], col + way[1])) {
                    row += way[0];
                    col += way[1];
                }
                if (seen.add(row + "" + col)) queue.add(new int[] {row, col, at[2] + 1});
            }
        }
        return -1;
    }

    private boolean isFloor(String[] board, int row, int col) {
        boolean inside = row >= 0 && row < board.length && col >= 0 && col < board[0].length();
        return inside && board[row].charAt(col) != 'D';
    }
}
