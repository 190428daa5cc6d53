"""The columns of `documents` that hold a Document."""

from corpus_engine.document import Document

#: In the order of its fields, which is their order in its JSON.
COLUMNS = tuple("message_id" if name == "id" else name for name in Document.__struct_fields__)
LISTED = ", ".join(COLUMNS)
#: For a row that is joined to `source_totals`. Those of database formats 1 and 2 have no service.
SERVICE = "coalesce(documents.service, source_totals.service)"
WHO = f"who(author, author_id, {SERVICE})"


def blanked(*columns: str) -> str:
    return ", ".join(f"{column} = NULL" for column in columns)
