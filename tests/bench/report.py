"""Prints Markdown tables, and keeps the score."""


class Report:
    def __init__(self) -> None:
        self.verdicts: list[bool] = []

    def judge(self, is_met: bool) -> str:
        self.verdicts.append(is_met)
        return "met" if is_met else "MISSED"

    def at_most(self, ratio: float, limit: float) -> list[str]:
        """The cells for a ratio, its target and the verdict."""
        return [f"{ratio:.2f}", f"<= {limit:g}", self.judge(ratio <= limit)]

    def at_least(self, ratio: float, limit: float) -> list[str]:
        return [f"{ratio:.1f}", f">= {limit:g}", self.judge(ratio >= limit)]

    def table(self, title: str, headings: list[str], rows: list[list[str]]) -> None:
        rows = [row + [""] * (len(headings) - len(row)) for row in rows]
        widths = [max(3, *map(len, column)) for column in zip(headings, *rows)]
        rule = ["-" * widths[0]] + ["-" * (width - 1) + ":" for width in widths[1:]]
        print(f"## {title}\n")
        for first, *others in [headings, rule, *rows]:
            print("|", " | ".join([first.ljust(widths[0]), *map(str.rjust, others, widths[1:])]), "|")
        print(flush=True)

    def summarize(self) -> None:
        print(f"{sum(self.verdicts)} of {len(self.verdicts)} targets met.")


def duration(seconds: float) -> str:
    if seconds < 1e-4:
        return f"{seconds * 1e6:.1f} us"
    return f"{seconds * 1e3:.{2 if seconds < 0.01 else 1 if seconds < 0.1 else 0}f} ms"


def megabytes(size: float) -> str:
    return f"{size / 1e6:.1f} MB"
