// SPDX-License-Identifier: UNLICENSED
pragma solidity ^0.8.28;

import {FixbondEscrow} from "../src/FixbondEscrow.sol";
import {Outcome, State, Verdict} from "../src/Job.sol";
import {Fixture} from "./support/Fixture.sol";
import {VM} from "./support/Vm.sol";

/// @dev Every call, in every state, on both sides of the deadline.
contract DeadlinesTest is Fixture {
    enum Call {
        Cancel,
        Claim,
        Submit,
        Post,
        Dispute,
        Freeze,
        Decide
    }

    function test_inNone() external {
        _tryEveryCall(State.None);
        _expectState(State.None);
        _settle();
    }

    function test_inOpen() external {
        _tryLiveState(State.Open);
    }

    function test_inClaimed() external {
        _tryLiveState(State.Claimed);
    }

    function test_inSubmitted() external {
        _tryLiveState(State.Submitted);
    }

    function test_inJudged() external {
        _tryLiveState(State.Judged);
    }

    function test_inHeld() external {
        _tryLiveState(State.Held);
    }

    function test_inSettled() external {
        _tryEveryCall(State.Settled);
        _expectState(State.Settled);
        _settle();
    }

    function testFuzz_eachDeadlineCountsFromEnteringItsState(uint32[5] memory windows, uint32[5] memory waits)
        external
    {
        for (uint256 i; i < 5; ++i) {
            windows[i] = 1 + (windows[i] % 90 days);
        }
        (terms.claimWindow, terms.submitWindow, terms.verdictWindow) = (windows[0], windows[1], windows[2]);
        (terms.disputeWindow, terms.reviewWindow) = (windows[3], windows[4]);
        Call[5] memory calls = [Call.Claim, Call.Submit, Call.Post, Call.Dispute, Call.Decide];
        _fund();
        for (uint256 i; i < 5; ++i) {
            _assertState(State(i + 1), _now() + windows[i]);
            VM.warp(_now() + (waits[i] % windows[i]));
            _make(calls[i]);
        }
        _assertState(State.Settled, 0);
    }

    function _tryLiveState(State state) private {
        _tryEveryCall(state);
        uint256 deadline = _job().deadline;
        VM.warp(deadline - 1);
        _expect(FixbondEscrow.EscrowTooEarly.selector, deadline);
        _settle();
        _assertCredits(0, 0, 0);
        VM.warp(deadline);
        _settle();
        _assertState(State.Settled, 0);
    }

    function _tryEveryCall(State state) private {
        _reach(state);
        if (state != State.None) {
            _expectState(state);
            _fund();
        }
        uint256 deadline = _job().deadline;
        for (uint256 i; i <= uint256(type(Call).max); ++i) {
            if (!_allowed(Call(i), state)) {
                _expectState(state);
                _make(Call(i));
                continue;
            }
            uint256 snapshot = VM.snapshotState();
            VM.warp(deadline);
            _expect(FixbondEscrow.EscrowTooLate.selector, deadline);
            _make(Call(i));
            VM.warp(deadline - 1);
            _make(Call(i));
            VM.revertToState(snapshot);
        }
    }

    function _make(Call call) private {
        if (call == Call.Cancel) _cancel();
        if (call == Call.Claim) _claim(AGENT);
        if (call == Call.Submit) _submit();
        if (call == Call.Post) _post(Verdict.Pass, KEY);
        if (call == Call.Dispute) _dispute(CLIENT);
        if (call == Call.Freeze) _freeze(KEY);
        if (call == Call.Decide) _decide(Outcome.Pay);
    }

    /// @dev The fixture's held job is a disputed one, which can still be frozen.
    function _allowed(Call call, State state) private pure returns (bool) {
        if (state == State.Open) return call == Call.Cancel || call == Call.Claim;
        if (state == State.Claimed) return call == Call.Submit;
        if (state == State.Submitted) return call == Call.Post;
        if (state == State.Judged) return call == Call.Dispute || call == Call.Freeze;
        return state == State.Held && (call == Call.Freeze || call == Call.Decide);
    }
}
