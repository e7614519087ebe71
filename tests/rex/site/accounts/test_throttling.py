from rex.site.accounts import throttling


def test_too_many_requests_are_told_when_to_come_back(db, client, settings, monkeypatch):
    settings.URL = "http://localhost"
    monkeypatch.setattr(throttling, "REQUESTS_PER_SECOND", 0.01)
    monkeypatch.setattr(throttling, "MAX_BURST", 2)
    responses = [client.get("/api/descriptors/") for _ in range(3)]
    assert [response.status_code for response in responses] == [200, 200, 429]
    assert responses[-1]["Retry-After"] == "100"


def test_a_stranger_cannot_send_a_large_body(db, client, settings):
    settings.URL = "http://localhost"
    assert client.post("/login/", CONTENT_LENGTH=str(1 << 30)).status_code == 413
