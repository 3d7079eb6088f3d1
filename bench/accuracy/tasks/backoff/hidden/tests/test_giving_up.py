import unittest
from unittest import mock

import backoff


class GivingUpTest(unittest.TestCase):
    def setUp(self):
        self.action = mock.Mock(side_effect=[OSError("first"), OSError("second"), OSError("last")])
        self.sleep = mock.Mock()

    def test_no_pause_after_the_last_attempt(self):
        self.assertRaises(backoff.GaveUp, backoff.retry, self.action, 3, self.sleep)
        self.assertEqual(self.sleep.call_args_list, [mock.call(0.1), mock.call(0.2)])
        self.assertEqual(self.action.call_count, 3)

    def test_the_last_error_is_the_cause(self):
        with self.assertRaises(backoff.GaveUp) as caught:
            backoff.retry(self.action, 3, self.sleep)
        self.assertEqual(str(caught.exception.__cause__), "last")
        self.assertEqual(caught.exception.attempts, 3)

    def test_a_single_attempt_never_pauses(self):
        with self.assertRaisesRegex(backoff.GaveUp, "after 1 attempts"):
            backoff.retry(self.action, 1, self.sleep)
        self.sleep.assert_not_called()
