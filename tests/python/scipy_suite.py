"""A pytest plugin that runs SciPy's tests on our back end, and counts what becomes of their calls."""

import collections

import scipy.fft

from fusefft import scipy_backend

calls = collections.Counter()


class Counting:
    __ua_domain__ = scipy_backend.__ua_domain__

    @staticmethod
    def __ua_function__(method, args, kwargs):
        declined = calls["declined"]
        result = scipy_backend.__ua_function__(method, args, kwargs)
        if calls["declined"] == declined:
            calls["declined" if result is NotImplemented else "answered"] += 1
        return result


def declining(*arguments, by_scipy=scipy_backend._by_scipy):
    calls["declined"] += 1
    return by_scipy(*arguments)


def pytest_configure():
    scipy.fft.register_backend("scipy")  # its tests expect its own words for refusing a `plan`
    scipy_backend._by_scipy = declining
    scipy.fft.set_global_backend(Counting)


def pytest_terminal_summary(terminalreporter):
    terminalreporter.write_line("calls: " + ", ".join(f"{count} {name}" for name, count in sorted(calls.items())))
