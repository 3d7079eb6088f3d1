// SPDX-License-Identifier: UNLICENSED
pragma solidity ^0.8.28;

import {Credits} from "../src/Credits.sol";
import {FixbondEscrow} from "../src/FixbondEscrow.sol";
import {Hold, Outcome, State, Verdict} from "../src/Job.sol";
import {SettlementKeys} from "../src/SettlementKeys.sol";
import {Fixture} from "./support/Fixture.sol";
import {VM} from "./support/Vm.sol";

/// @dev Each expectation is followed by the escrow call itself: a cheat code may come between, but no other call.
contract EventsTest is Fixture {
    function test_fromFundingToTheVerdict() external {
        (bytes32 id, address key) = (_id(), VM.addr(KEY));
        _next();
        emit FixbondEscrow.Funded(id, CLIENT, terms, key, _after(terms.claimWindow));
        _fund();
        _next();
        emit FixbondEscrow.Claimed(id, AGENT, _after(terms.submitWindow));
        _claim(AGENT);
        _next();
        emit FixbondEscrow.Submitted(id, PATCH, _after(terms.verdictWindow));
        _submit();
        _next();
        emit FixbondEscrow.Judged(id, Verdict.Pass, RECEIPT, key, _after(terms.disputeWindow));
        _post(Verdict.Pass, KEY);
    }

    function test_fromTheDisputeToTheWithdrawal() external {
        bytes32 id = _id();
        _reach(State.Judged);
        _next();
        emit FixbondEscrow.Held(id, Hold.Dispute, _after(terms.reviewWindow));
        _dispute(CLIENT);
        _next();
        emit FixbondEscrow.Held(id, Hold.Freeze, _after(terms.reviewWindow));
        _freeze(KEY);
        _next();
        emit FixbondEscrow.Decided(id, Outcome.Pay, REASON);
        _next();
        emit FixbondEscrow.Settled(id, Outcome.Pay);
        _next();
        emit Credits.Credited(id, AGENT, BOUNTY);
        _next();
        emit Credits.Credited(id, AGENT, DEPOSIT);
        _next();
        emit Credits.Credited(id, BURN, BOND);
        _decide(Outcome.Pay);
        _next();
        emit Credits.Withdrawn(AGENT, BOUNTY + DEPOSIT);
        escrow.withdraw(AGENT);
    }

    function test_aCancellation() external {
        bytes32 id = _id();
        _fund();
        _next();
        emit FixbondEscrow.Cancelled(id);
        _next();
        emit FixbondEscrow.Settled(id, Outcome.Unwind);
        _cancel();
    }

    function test_aLaterKeysVerdictNamesThatKey() external {
        (bytes32 id, address key) = (_id(), VM.addr(NEW_KEY));
        _reach(State.Submitted);
        _next();
        emit SettlementKeys.KeyRotated(key);
        _rotate(NEW_KEY);
        _next();
        emit FixbondEscrow.Judged(id, Verdict.Fail, RECEIPT, key, _after(terms.disputeWindow));
        _next();
        emit FixbondEscrow.Held(id, Hold.UntrustedKey, _after(terms.reviewWindow));
        _post(Verdict.Fail, NEW_KEY);
        _next();
        emit SettlementKeys.KeyRevoked(key);
        _revoke(NEW_KEY);
    }

    function test_nothingIsCreditedForAZeroDeposit() external {
        terms.deposit = 0;
        _reach(State.Claimed);
        VM.recordLogs();
        _timeOut();
        VM.assertEq(VM.getRecordedLogs().length, 2, "Settled, and Credited for the bounty");
    }

    function _next() private {
        VM.expectEmit(address(escrow));
    }

    function _after(uint32 window) private view returns (uint48) {
        return uint48(_now()) + window;
    }
}
