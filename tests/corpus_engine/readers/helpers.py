import io
import zipfile

from corpus_engine import read

BANNER = "=" * 62


def said(text, name="upload"):
    return [(document.author, document.text) for document in read(text.encode(), name).documents]


def zipped(files):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()
