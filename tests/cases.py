"""A case that a test fills and examines through the API.

A `form` is "page" for handwriting, or the suffix of a signature's file: "png" or "csv".
"""

import io

from rex.site.background import jobs
from tests.pages import by_writer
from tests.signatures import save

WRITER = 1  # One synthetic writer makes every exhibit.


class OpenCase:
    def __init__(self, client, folder):
        self.client = client
        self.folder = folder
        case_id = client.post("/api/cases/", {"title": "Will"}).json()["id"]
        self.address = f"/api/cases/{case_id}/"

    def add(self, form, role, *attempts):
        """Add an exhibit for each of the writer's attempts. Return the case, or the refusal."""
        upload = {
            "kind": "handwriting" if form == "page" else "signature",
            "role": role,
            "files": [self._exhibit_file(form, attempt) for attempt in attempts],
        }
        return self.client.post(f"{self.address}exhibits/", upload).json()

    def examine(self, form, **options):
        """Run an examination to its end. Return it, or the refusal."""
        action = "compare" if form == "page" else "verify"
        started = self.client.post(f"{self.address}{action}/", options).json()
        if "job" not in started:
            return started
        jobs.run(started["job"]["id"])
        return self.client.get(f"/api/examinations/{started['id']}/").json()

    def filled(self, form, **options):
        """Add three known exhibits and a questioned one, and return their examination."""
        self.add(form, "known", 0, 1, 2)
        self.add(form, "questioned", 7)
        return self.examine(form, **options)

    def archive(self, path):
        """Export the case to `path`, and return that."""
        path.write_bytes(self.client.get(f"{self.address}archive/").getvalue())
        return path

    def _exhibit_file(self, form, attempt):
        if form == "page":
            path = self.folder / f"{attempt}.png"
            by_writer(WRITER, attempt).save(path, dpi=(200, 200))
        else:
            path = save(self.folder / f"{attempt}.{form}", WRITER, attempt)
        file = io.BytesIO(path.read_bytes())
        file.name = path.name
        return file


def save_population(folder, name_prefix=""):
    """Save two pages by each of eight other writers, with labels that name them by number."""
    rows = ["file,writer"]
    for number in range(16):
        writer, sheet = divmod(number, 2)
        by_writer(10 + writer, sheet).save(folder / f"{number}.png")
        rows.append(f"{number}.png,{name_prefix}{writer}")
    (folder / "labels.csv").write_text("\n".join(rows))


def import_archive(client, path):
    """Import a case's archive. Return the new case, or the refusal."""
    with path.open("rb") as file:
        return client.post("/api/cases/import/", {"file": file}).json()
