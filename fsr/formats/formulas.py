"""Text in a CSV file that a spreadsheet would take for a formula."""

_FORMULA_STARTS = (*"=+-@\t\r",)


def with_formula_guard(cell: str) -> str:
    """An apostrophe keeps a spreadsheet from running the text as a formula."""
    return f"'{cell}" if cell.lstrip(" ").startswith(_FORMULA_STARTS) else cell


def without_formula_guard(cell: str) -> str:
    return cell[1:] if cell[0] == "'" and with_formula_guard(cell[1:]) == cell else cell
