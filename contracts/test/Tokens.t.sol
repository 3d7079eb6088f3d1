// SPDX-License-Identifier: UNLICENSED
pragma solidity ^0.8.28;

import {SafeERC20} from "@openzeppelin/contracts/token/ERC20/utils/SafeERC20.sol";
import {ReentrancyGuardTransient} from "@openzeppelin/contracts/utils/ReentrancyGuardTransient.sol";
import {Credits} from "../src/Credits.sol";
import {Outcome, State, Verdict} from "../src/Job.sol";
import {Fixture} from "./support/Fixture.sol";
import {OddToken} from "./support/OddToken.sol";
import {VM} from "./support/Vm.sol";

contract TokensTest is Fixture {
    function test_anyoneSendsACreditToItsOwnerOnce() external {
        _reach(State.Settled);
        VM.prank(STRANGER);
        escrow.withdraw(AGENT);
        escrow.withdraw(BURN);
        VM.assertEq(token.balanceOf(AGENT), WEALTH + BOUNTY, "agent");
        VM.assertEq(token.balanceOf(BURN), BOND, "burnt");
        VM.assertEq(token.balanceOf(address(escrow)), 0, "escrow");
        VM.expectRevert(Credits.EscrowNothingToWithdraw.selector);
        escrow.withdraw(AGENT);
    }

    function test_creditsAddUpOverJobs() external {
        _reach(State.Settled);
        terms.salt = OTHER;
        _reach(State.Settled);
        _assertCredits(0, 2 * (BOUNTY + DEPOSIT), 2 * BOND);
    }

    function test_aBlockedRecipientStallsNobodyElseAndLosesNothing() external {
        _reach(State.Submitted);
        token.setBlocked(AGENT);
        _timeOut();
        VM.expectRevert(OddToken.Refused.selector);
        escrow.withdraw(AGENT);
        escrow.withdraw(CLIENT);
        token.setBlocked(address(0));
        escrow.withdraw(AGENT);
        VM.assertEq(token.balanceOf(CLIENT), WEALTH, "client");
        VM.assertEq(token.balanceOf(AGENT), WEALTH, "agent");
    }

    function test_aBlockedBurnAddressStallsNobody() external {
        token.setBlocked(BURN);
        _reach(State.Settled);
        escrow.withdraw(AGENT);
        _assertCredits(0, 0, BOND);
    }

    function test_refusesABountyThatArrivesShort() external {
        _expectShortDelivery();
        _fund();
    }

    function test_refusesABountyThatArrivesWithMore() external {
        token.setHabit(OddToken.Habit.GivesBonus);
        VM.expectRevert(Credits.EscrowInexactTransfer.selector);
        _fund();
    }

    function test_refusesADepositThatArrivesShort() external {
        _fund();
        _expectShortDelivery();
        _claim(AGENT);
    }

    function test_refusesABondThatArrivesShort() external {
        _reach(State.Judged);
        _expectShortDelivery();
        _dispute(CLIENT);
    }

    function test_aTransferThatReturnsFalseIsAFailure() external {
        _reach(State.Settled);
        token.setHabit(OddToken.Habit.ReturnsFalse);
        _expect(SafeERC20.SafeERC20FailedOperation.selector, address(token));
        escrow.withdraw(AGENT);
        terms.salt = OTHER;
        _expect(SafeERC20.SafeERC20FailedOperation.selector, address(token));
        _fund();
    }

    function test_worksWithATokenThatReturnsNothing() external {
        token.setHabit(OddToken.Habit.ReturnsNothing);
        _reach(State.Settled);
        escrow.withdraw(AGENT);
        VM.assertEq(token.balanceOf(AGENT), WEALTH + BOUNTY, "agent");
    }

    function test_aZeroDepositAndBondMoveNoTokens() external {
        token.setHabit(OddToken.Habit.RefusesZero);
        (terms.deposit, terms.bond) = (0, 0);
        _reach(State.Settled);
        _assertSettled(Outcome.Pay, 0, BOUNTY, 0);
    }

    function test_strayTokensDisturbNoJob() external {
        token.mint(address(escrow), 7);
        _reach(State.Settled);
        _assertCredits(0, BOUNTY + DEPOSIT, BOND);
    }

    function test_refusesReentryIntoEveryCallFromEveryTransfer() external {
        bytes[9] memory calls = [
            abi.encodeCall(escrow.fund, (terms, "")),
            abi.encodeCall(escrow.cancel, (terms)),
            abi.encodeCall(escrow.claim, (terms, new bytes32[](0))),
            abi.encodeCall(escrow.submit, (terms, PATCH)),
            abi.encodeCall(escrow.postVerdict, (terms, Verdict.Pass, RECEIPT, "")),
            abi.encodeCall(escrow.dispute, (terms)),
            abi.encodeCall(escrow.freeze, (terms, "")),
            abi.encodeCall(escrow.decide, (terms, Outcome.Pay, REASON, "")),
            abi.encodeCall(escrow.settle, (terms))
        ];
        for (uint256 i; i < calls.length; ++i) {
            _reenterThroughoutAJob(calls[i]);
        }
        _reenterThroughoutAJob(abi.encodeCall(escrow.withdraw, (AGENT)));
    }

    function _reenterThroughoutAJob(bytes memory call) private {
        uint256 snapshot = VM.snapshotState();
        token.setCallback(address(escrow), call);
        _fund();
        _assertRefusedAndRearm(call);
        _claim(AGENT);
        _assertRefusedAndRearm(call);
        _submit();
        _post(Verdict.Pass, KEY);
        _dispute(CLIENT);
        _assertRefusedAndRearm(call);
        _decide(Outcome.Pay);
        escrow.withdraw(AGENT);
        _assertRefusedAndRearm(call);
        VM.revertToState(snapshot);
    }

    function _assertRefusedAndRearm(bytes memory call) private {
        bytes32 refusal = keccak256(abi.encodePacked(ReentrancyGuardTransient.ReentrancyGuardReentrantCall.selector));
        VM.assertEq(token.callbackResult(), refusal, "re-entry");
        token.setCallback(address(escrow), call);
    }

    function _expectShortDelivery() private {
        token.setHabit(OddToken.Habit.TakesFee);
        VM.expectRevert(Credits.EscrowInexactTransfer.selector);
    }
}
