"""A case, filled and examined through the API."""

import io

from rex.site.background import jobs
from tests.pages import by_writer
from tests.signatures import save


class OpenCase:
    def __init__(self, client, scans):
        self.client, self.scans = client, scans
        self.address = f"/api/cases/{client.post('/api/cases/', {'title': 'Will'}).json()['id']}/"

    def add(self, form, role, *attempts):
        """`form` is `page`, or the suffix of a signature's file."""
        files = []
        for attempt in attempts:
            path = self.scans / f"{attempt}.{'png' if form == 'page' else form}"
            by_writer(1, attempt).save(path, dpi=(200, 200)) if form == "page" else save(
                path, 1, attempt
            )
            files.append(io.BytesIO(path.read_bytes()))
            files[-1].name = path.name
        given = {
            "kind": "handwriting" if form == "page" else "signature",
            "role": role,
            "files": files,
        }
        return self.client.post(f"{self.address}exhibits/", given).json()

    def examine(self, form, **given):
        started = self.client.post(
            f"{self.address}{'compare' if form == 'page' else 'verify'}/", given
        ).json()
        if "job" not in started:
            return started
        jobs.run(started["job"]["id"])
        return self.client.get(f"/api/examinations/{started['id']}/").json()

    def filled(self, form, **given):
        self.add(form, "known", 0, 1, 2)
        self.add(form, "questioned", 7)
        return self.examine(form, **given)

    def archive(self, path):
        path.write_bytes(b"".join(self.client.get(f"{self.address}archive/").streaming_content))
        return path
