// SPDX-License-Identifier: UNLICENSED
pragma solidity ^0.8.28;

import {Outcome, State, Verdict} from "../src/Job.sol";
import {Fixture} from "./support/Fixture.sol";
import {VM} from "./support/Vm.sol";

/// @dev Who gets what at each of a job's ends. The three amounts are the client's, the agent's and the burnt.
contract OutcomesTest is Fixture {
    function test_nobodyClaims() external {
        _reach(State.Open);
        _silence(Outcome.Unwind, BOUNTY, 0, 0);
    }

    function test_noSubmissionInTime() external {
        _reach(State.Claimed);
        _silence(Outcome.Refund, BOUNTY, 0, DEPOSIT);
    }

    function test_noVerdictInTime() external {
        _reach(State.Submitted);
        _silence(Outcome.Unwind, BOUNTY, DEPOSIT, 0);
    }

    function test_pass() external {
        _judged(Verdict.Pass);
        _silence(Outcome.Pay, 0, BOUNTY + DEPOSIT, 0);
    }

    function test_fail() external {
        _judged(Verdict.Fail);
        _silence(Outcome.Refund, BOUNTY, 0, DEPOSIT);
    }

    function test_inconclusive() external {
        _judged(Verdict.Inconclusive);
        _decisionsWithoutBond();
        _silence(Outcome.Unwind, BOUNTY, DEPOSIT, 0);
    }

    function test_frozenPass() external {
        _judged(Verdict.Pass);
        _freeze(KEY);
        _decisionsWithoutBond();
        _silence(Outcome.Pay, 0, BOUNTY + DEPOSIT, 0);
    }

    function test_frozenFail() external {
        _judged(Verdict.Fail);
        _freeze(KEY);
        _decisionsWithoutBond();
        _silence(Outcome.Unwind, BOUNTY, DEPOSIT, 0);
    }

    function test_disputedPass() external {
        _judged(Verdict.Pass);
        _dispute(CLIENT);
        _decisionsOnTheClientsBond();
        _silence(Outcome.Pay, BOND, BOUNTY + DEPOSIT, 0);
    }

    function test_disputedFail() external {
        _judged(Verdict.Fail);
        _dispute(AGENT);
        _decisionsOnTheAgentsBond();
        _silence(Outcome.Refund, BOUNTY, BOND, DEPOSIT);
    }

    function test_disputedAndThenFrozenPass() external {
        _judged(Verdict.Pass);
        _dispute(CLIENT);
        _freeze(KEY);
        _decisionsOnTheClientsBond();
        _silence(Outcome.Pay, BOND, BOUNTY + DEPOSIT, 0);
    }

    function test_disputedAndThenFrozenFail() external {
        _judged(Verdict.Fail);
        _dispute(AGENT);
        _freeze(KEY);
        _decisionsOnTheAgentsBond();
        _silence(Outcome.Unwind, BOUNTY, DEPOSIT + BOND, 0);
    }

    function testFuzz_anyAmountsReachTheirOwners(uint120 bounty, uint120 deposit, uint120 bond, bool pay) external {
        (terms.bounty, terms.deposit) = (uint256(bounty) + 1, deposit);
        terms.bond = bond % (terms.bounty + 1);
        _reach(State.Held);
        _decide(pay ? Outcome.Pay : Outcome.Refund);
        if (pay) _assertSettled(Outcome.Pay, 0, terms.bounty + deposit, terms.bond);
        else _assertSettled(Outcome.Refund, terms.bounty + terms.bond, 0, deposit);
    }

    function testFuzz_anyoneSettlesHoweverLateAndGainsNothing(address caller, uint40 delay) external {
        _judged(Verdict.Pass);
        VM.warp(uint256(_job().deadline) + delay);
        VM.prank(caller);
        _settle();
        _assertSettled(Outcome.Pay, 0, BOUNTY + DEPOSIT, 0);
    }

    function _decisionsWithoutBond() private {
        _decision(Outcome.Pay, 0, BOUNTY + DEPOSIT, 0);
        _decision(Outcome.Refund, BOUNTY, 0, DEPOSIT);
        _decision(Outcome.Unwind, BOUNTY, DEPOSIT, 0);
    }

    function _decisionsOnTheClientsBond() private {
        _decision(Outcome.Pay, 0, BOUNTY + DEPOSIT, BOND);
        _decision(Outcome.Refund, BOUNTY + BOND, 0, DEPOSIT);
        _decision(Outcome.Unwind, BOUNTY + BOND, DEPOSIT, 0);
    }

    function _decisionsOnTheAgentsBond() private {
        _decision(Outcome.Pay, 0, BOUNTY + DEPOSIT + BOND, 0);
        _decision(Outcome.Refund, BOUNTY, 0, DEPOSIT + BOND);
        _decision(Outcome.Unwind, BOUNTY, DEPOSIT + BOND, 0);
    }

    function _decision(Outcome outcome, uint256 client, uint256 agent, uint256 burnt) private {
        uint256 snapshot = VM.snapshotState();
        _decide(outcome);
        _assertSettled(outcome, client, agent, burnt);
        VM.revertToState(snapshot);
    }

    function _silence(Outcome outcome, uint256 client, uint256 agent, uint256 burnt) private {
        _timeOut();
        _assertSettled(outcome, client, agent, burnt);
    }
}
