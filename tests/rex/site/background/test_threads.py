import threading

from rex.site.background import threads


def test_a_background_step_goes_on_after_a_fault(monkeypatch, caplog):
    monkeypatch.setattr(threads, "FIRST_PAUSE", 0)
    stopping = threading.Event()
    steps = iter([lambda: 1 / 0, stopping.set])

    def next_step():
        step = next(steps)
        step()

    threads.repeat_in_background("Sweeping", next_step, 0, stopping).join(10)
    assert stopping.is_set()
    assert "Sweeping failed" in caplog.text
