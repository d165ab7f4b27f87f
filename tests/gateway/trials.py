"""How the trials report: as tables for docs/operations.md."""

import os


def print_table(head, *rows):
    lines = [f"| {' | '.join(map(str, row))} |" for row in (head, *rows)]
    print("\n", lines[0], "|---" * len(head) + "|", *lines[1:], sep="\n")
    print(f"\nThe load average was {os.getloadavg()[0]:.1f}, on {os.cpu_count()} cores.")
