"""A decision record, for tests to vary."""


def adr(title="Store prices in cents", decision="", status="Accepted"):
    decision = decision or "Prices are stored as whole cents, because floats round."
    return (
        f"# {title}\n\nDate: 2021-03-04\n\n## Status\n\n{status}\n\n## Decision\n\n{decision}\n\n"
    )
