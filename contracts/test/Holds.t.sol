// SPDX-License-Identifier: UNLICENSED
pragma solidity ^0.8.28;

import {FixbondEscrow} from "../src/FixbondEscrow.sol";
import {Hold, Outcome, State, Verdict} from "../src/Job.sol";
import {SettlementKeys} from "../src/SettlementKeys.sol";
import {Fixture} from "./support/Fixture.sol";
import {Signing} from "./support/Signing.sol";
import {VM} from "./support/Vm.sol";
import {Wallet} from "./support/Wallet.sol";

contract HoldsTest is Fixture {
    function test_onlyTheClientDisputesAPass() external {
        _judged(Verdict.Pass);
        _onlyDisputedBy(CLIENT, AGENT);
        VM.assertEq(token.balanceOf(CLIENT), WEALTH - BOUNTY - BOND, "client");
    }

    function test_onlyTheAgentDisputesAFail() external {
        _judged(Verdict.Fail);
        _onlyDisputedBy(AGENT, CLIENT);
        VM.assertEq(token.balanceOf(AGENT), WEALTH - DEPOSIT - BOND, "agent");
    }

    /// @dev A limit that docs/security.md states: the contract cannot know that the reviewer owns the agent's address.
    function test_aReviewerWithASecondAddressCanTakeAPublicBounty() external {
        _judged(Verdict.Fail);
        _dispute(AGENT);
        _decide(Outcome.Pay);
        _assertSettled(Outcome.Pay, 0, BOUNTY + DEPOSIT + BOND, 0);
    }

    function test_refusesADisputeAtTheInstantWhenTheWindowEnds() external {
        _judged(Verdict.Fail);
        VM.warp(_now() + terms.disputeWindow);
        _expect(FixbondEscrow.EscrowTooLate.selector, _now());
        _dispute(AGENT);
    }

    function test_aFrozenJobTakesNoDisputeAndNoSecondFreeze() external {
        _judged(Verdict.Pass);
        VM.warp(_now() + 1 days);
        _freeze(KEY);
        _assertHeld(Hold.Freeze, _now() + terms.reviewWindow);
        VM.assertTrue(!_job().disputed, "no bond was paid");
        _refusesDisputeAndFreeze();
    }

    function test_anInconclusiveJobTakesNoDisputeOrFreeze() external {
        _judged(Verdict.Inconclusive);
        _refusesDisputeAndFreeze();
    }

    function test_aFreezeAfterADisputeKeepsTheDeadlineAndTheBond() external {
        _reach(State.Held);
        uint256 deadline = _job().deadline;
        VM.warp(deadline - 1);
        _freeze(KEY);
        _assertHeld(Hold.Freeze, deadline);
        VM.assertTrue(_job().disputed, "the bond is remembered");
        _refusesDisputeAndFreeze();
    }

    function test_refusesAFreezeForAnotherReceiptOrJob() external {
        _judged(Verdict.Pass);
        VM.expectPartialRevert(SettlementKeys.EscrowUnknownKey.selector);
        escrow.freeze(terms, Signing.sign(KEY, Signing.ofFreeze(address(escrow), _id(), OTHER)));
        VM.expectPartialRevert(SettlementKeys.EscrowUnknownKey.selector);
        escrow.freeze(terms, Signing.sign(KEY, Signing.ofFreeze(address(escrow), OTHER, RECEIPT)));
    }

    function test_onlyASettlementKeyFreezes() external {
        _judged(Verdict.Pass);
        _expect(SettlementKeys.EscrowUnknownKey.selector, terms.reviewer);
        _freeze(REVIEWER_KEY);
    }

    function test_refusesADecisionByTheService() external {
        _reach(State.Held);
        _refusedDecision(KEY, _decisionDigest(Outcome.Pay));
    }

    function test_refusesADecisionReplayedOnAnotherJob() external {
        bytes32 digest = _decisionDigest(Outcome.Pay);
        _reach(State.Settled);
        terms.salt = OTHER;
        _reach(State.Held);
        _refusedDecision(REVIEWER_KEY, digest);
    }

    function test_refusesADecisionWithAnotherReceiptOutcomeOrReason() external {
        _reach(State.Held);
        _refusedDecision(REVIEWER_KEY, Signing.ofDecision(address(escrow), _id(), OTHER, Outcome.Pay, REASON));
        _refusedDecision(REVIEWER_KEY, _decisionDigest(Outcome.Refund));
        _refusedDecision(REVIEWER_KEY, Signing.ofDecision(address(escrow), _id(), RECEIPT, Outcome.Pay, OTHER));
    }

    function test_refusesADecisionThatDecidesNothing() external {
        _reach(State.Held);
        VM.expectRevert(FixbondEscrow.EscrowEmptyOutcome.selector);
        _decide(Outcome.None);
    }

    function test_theReviewerCanBeAContractWallet() external {
        Wallet wallet = new Wallet();
        terms.reviewer = address(wallet);
        _judged(Verdict.Inconclusive);
        wallet.approve(_decisionDigest(Outcome.Refund));
        _refusedDecision(REVIEWER_KEY, _decisionDigest(Outcome.Pay));
        escrow.decide(terms, Outcome.Refund, REASON, "");
        _assertSettled(Outcome.Refund, BOUNTY, 0, DEPOSIT);
    }

    function test_aReviewerThatOnlyRevertsStrandsNothing() external {
        terms.reviewer = address(token);
        _judged(Verdict.Inconclusive);
        _refusedDecision(REVIEWER_KEY, _decisionDigest(Outcome.Pay));
        _timeOut();
        _assertSettled(Outcome.Unwind, BOUNTY, DEPOSIT, 0);
    }

    function _onlyDisputedBy(address loser, address winner) private {
        address[4] memory others = [winner, STRANGER, ADMIN, terms.reviewer];
        for (uint256 i; i < others.length; ++i) {
            _expect(FixbondEscrow.EscrowWrongCaller.selector, loser);
            _dispute(others[i]);
        }
        _dispute(loser);
        _assertHeld(Hold.Dispute, _now() + terms.reviewWindow);
        _expectState(State.Held);
        _dispute(loser);
    }

    function _refusesDisputeAndFreeze() private {
        _expectState(State.Held);
        _dispute(CLIENT);
        _expectState(State.Held);
        _dispute(AGENT);
        _expectState(State.Held);
        _freeze(KEY);
    }

    function _refusedDecision(uint256 key, bytes32 digest) private {
        VM.expectRevert(FixbondEscrow.EscrowNotSignedByReviewer.selector);
        escrow.decide(terms, Outcome.Pay, REASON, Signing.sign(key, digest));
    }
}
