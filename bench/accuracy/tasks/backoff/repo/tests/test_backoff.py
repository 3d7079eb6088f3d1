import unittest
from unittest import mock

import backoff


class RetryTest(unittest.TestCase):
    def test_returns_the_first_success(self):
        action, sleep = mock.Mock(side_effect=[OSError("busy"), "done"]), mock.Mock()
        with self.assertLogs("backoff", "WARNING") as logs:
            self.assertEqual(backoff.retry(action, 3, sleep), "done")
        self.assertEqual(logs.output, ["WARNING:backoff:attempt 1 failed: busy"])
        sleep.assert_called_once_with(0.1)

    def test_other_errors_pass_through(self):
        with self.assertRaises(KeyError):
            backoff.retry(mock.Mock(side_effect=KeyError), 3, mock.Mock())

    def test_needs_an_attempt(self):
        self.assertRaises(ValueError, backoff.retry, mock.Mock(), 0, mock.Mock())

    def test_delay_is_capped(self):
        for attempt, seconds in [(0, 0.1), (3, 0.8), (20, 5.0)]:
            with self.subTest(attempt):
                self.assertAlmostEqual(backoff.delay(attempt), seconds)
