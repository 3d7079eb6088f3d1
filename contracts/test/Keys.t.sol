// SPDX-License-Identifier: UNLICENSED
pragma solidity ^0.8.28;

import {Hold, Outcome, State, Verdict} from "../src/Job.sol";
import {SettlementKeys} from "../src/SettlementKeys.sol";
import {Fixture} from "./support/Fixture.sol";
import {VM} from "./support/Vm.sol";

contract KeysTest is Fixture {
    function testFuzz_onlyTheAdminRotatesOrRevokes(address caller) external {
        VM.assume(caller != ADMIN);
        VM.expectRevert(SettlementKeys.EscrowNotKeyAdmin.selector);
        VM.prank(caller);
        escrow.rotateKey(STRANGER);
        VM.expectRevert(SettlementKeys.EscrowNotKeyAdmin.selector);
        VM.prank(caller);
        escrow.revokeKey(STRANGER);
    }

    function test_aSettlementKeyChangesNoKeys() external {
        address key = VM.addr(KEY);
        VM.expectRevert(SettlementKeys.EscrowNotKeyAdmin.selector);
        VM.prank(key);
        escrow.rotateKey(STRANGER);
        VM.expectRevert(SettlementKeys.EscrowNotKeyAdmin.selector);
        VM.prank(key);
        escrow.revokeKey(key);
    }

    function test_theAdminsSignatureIsAStrangers() external {
        address admin = VM.addr(STRANGER_KEY);
        escrow = _deploy(address(token), VM.addr(KEY), admin);
        _expect(SettlementKeys.EscrowUnknownKey.selector, admin);
        _fundSignedBy(STRANGER_KEY);
    }

    /// @dev If serials went round, an admin could put a key of its own in the place of a job's key.
    function test_serialsRunOutAndDoNotGoRound() external {
        // The slot after EIP712's two holds the current key and its serial.
        VM.store(address(escrow), bytes32(uint256(2)), bytes32((uint256(65_534) << 160) | uint160(STRANGER)));
        VM.assertEq(escrow.settlementKey(), STRANGER, "slot");
        _rotate(NEW_KEY);
        VM.expectRevert(abi.encodeWithSignature("Panic(uint256)", 0x11));
        _rotate(KEY);
    }

    function test_afterARotationOnlyTheNewKeySignsTerms() external {
        _rotate(NEW_KEY);
        _expect(SettlementKeys.EscrowUnknownKey.selector, VM.addr(KEY));
        _fund();
        _fundSignedBy(NEW_KEY);
        _claim(AGENT);
        _submit();
        _expect(SettlementKeys.EscrowUnknownKey.selector, VM.addr(KEY));
        _post(Verdict.Pass, KEY);
        _post(Verdict.Pass, NEW_KEY);
        _timeOut();
        _assertSettled(Outcome.Pay, 0, BOUNTY + DEPOSIT, 0);
    }

    function test_aJobRemembersItsKeyThroughRotations() external {
        VM.assertEq(_job().key, address(0), "before funding");
        _judged(Verdict.Pass);
        _rotate(NEW_KEY);
        _rotate(KEY);
        VM.assertEq(_job().key, VM.addr(KEY), "key");
        // The key now has two serials, and revoking it must reach the jobs of both.
        _revoke(KEY);
        _timeOut();
        _assertHeld(Hold.UntrustedKey, _now() + terms.reviewWindow);
    }

    function test_aVerdictOutlivesARotation() external {
        _judged(Verdict.Pass);
        _rotate(NEW_KEY);
        _timeOut();
        _assertSettled(Outcome.Pay, 0, BOUNTY + DEPOSIT, 0);
    }

    function test_aRetiredKeyFinishesItsOwnJobs() external {
        _reach(State.Submitted);
        _rotate(NEW_KEY);
        _post(Verdict.Pass, KEY);
        _assertState(State.Judged, _now() + terms.disputeWindow);
        _freeze(KEY);
        _assertHeld(Hold.Freeze, _now() + terms.reviewWindow);
    }

    function test_theNewKeyFreezesAnOlderJob() external {
        _judged(Verdict.Pass);
        _rotate(NEW_KEY);
        _freeze(NEW_KEY);
        _assertHeld(Hold.Freeze, _now() + terms.reviewWindow);
    }

    function test_anAdminsOwnKeyCannotPayABountyThatIsAlreadyHere() external {
        _judgedByALaterKey(Verdict.Pass);
        // A freeze must not turn the hold into one whose PASS stands.
        _expectState(State.Held);
        _freeze(NEW_KEY);
        _timeOut();
        _assertSettled(Outcome.Unwind, BOUNTY, DEPOSIT, 0);
    }

    function test_anAdminsOwnKeyCannotBurnADeposit() external {
        _judgedByALaterKey(Verdict.Fail);
        _timeOut();
        _assertSettled(Outcome.Unwind, BOUNTY, DEPOSIT, 0);
    }

    function test_theReviewerCanUpholdALaterKeysVerdict() external {
        _judgedByALaterKey(Verdict.Pass);
        _decide(Outcome.Pay);
        _assertSettled(Outcome.Pay, 0, BOUNTY + DEPOSIT, 0);
    }

    function test_aRevokedKeySignsNoTerms() external {
        _revoke(KEY);
        _expectRevoked();
        _fund();
    }

    function test_aRevokedKeySignsNoVerdict() external {
        _reach(State.Submitted);
        _revoke(KEY);
        _expectRevoked();
        _post(Verdict.Pass, KEY);
    }

    function test_aRevokedKeySignsNoFreeze() external {
        _judged(Verdict.Pass);
        _revoke(KEY);
        _expectRevoked();
        _freeze(KEY);
    }

    function test_aRevokedKeysOpenJobTakesNoClaimButCanBeCancelled() external {
        _fund();
        _revoke(KEY);
        _expectRevoked();
        _claim(AGENT);
        _cancel();
        _assertSettled(Outcome.Unwind, BOUNTY, 0, 0);
    }

    function test_aRevocationIsFinal() external {
        _revoke(KEY);
        VM.assertTrue(escrow.isRevoked(VM.addr(KEY)), "revoked");
        _expectRevoked();
        _rotate(KEY);
        _expectRevoked();
        _revoke(KEY);
    }

    function test_aRevokedKeysPassGoesToTheReviewerAndThenUnwinds() external {
        _revokedAfter(Verdict.Pass);
        _timeOut();
        _assertSettled(Outcome.Unwind, BOUNTY, DEPOSIT, 0);
    }

    function test_aRevokedKeysFailGoesToTheReviewerAndThenUnwinds() external {
        _revokedAfter(Verdict.Fail);
        _timeOut();
        _assertSettled(Outcome.Unwind, BOUNTY, DEPOSIT, 0);
    }

    function test_theReviewerCanStillPayAnHonestAgent() external {
        _revokedAfter(Verdict.Pass);
        _decide(Outcome.Pay);
        _assertSettled(Outcome.Pay, 0, BOUNTY + DEPOSIT, 0);
    }

    /// @dev The limit of revoking: the contract cannot tell a reviewer whom a thief named from an honest one.
    function test_aRevocationLeavesAClaimedJobToTheReviewerThatItsTermsName() external {
        _reach(State.Submitted);
        _revoke(KEY);
        _rotate(NEW_KEY);
        _post(Verdict.Pass, NEW_KEY);
        _decide(Outcome.Refund);
        _assertSettled(Outcome.Refund, BOUNTY, 0, DEPOSIT);
    }

    function test_aRevokedKeysDisputedPassUnwinds() external {
        _reach(State.Held);
        _revoke(KEY);
        _timeOut();
        _assertSettled(Outcome.Unwind, BOUNTY + BOND, DEPOSIT, 0);
    }

    function test_aRevocationLeavesSettledMoneyAlone() external {
        _reach(State.Settled);
        _revoke(KEY);
        escrow.withdraw(AGENT);
        VM.assertEq(token.balanceOf(AGENT), WEALTH + BOUNTY, "agent");
    }

    function test_revokingAnotherKeyChangesNothing() external {
        _reach(State.Submitted);
        _rotate(NEW_KEY);
        _revoke(NEW_KEY);
        _post(Verdict.Pass, KEY);
        _timeOut();
        _assertSettled(Outcome.Pay, 0, BOUNTY + DEPOSIT, 0);
    }

    function test_aRetiredKeyCanBeRevokedAlone() external {
        _reach(State.Submitted);
        _rotate(NEW_KEY);
        _revoke(KEY);
        _expectRevoked();
        _post(Verdict.Pass, KEY);
        _post(Verdict.Pass, NEW_KEY);
        _assertHeld(Hold.UntrustedKey, _now() + terms.reviewWindow);
    }

    function _judgedByALaterKey(Verdict verdict) private {
        _reach(State.Submitted);
        _rotate(NEW_KEY);
        _post(verdict, NEW_KEY);
        _assertHeld(Hold.UntrustedKey, _now() + terms.reviewWindow);
    }

    /// @dev Even a revocation after the window counts, so long as nobody has settled.
    function _revokedAfter(Verdict verdict) private {
        _judged(verdict);
        VM.warp(_job().deadline + 1 days);
        _revoke(KEY);
        _settle();
        _assertHeld(Hold.UntrustedKey, _now() + terms.reviewWindow);
    }

    function _expectRevoked() private {
        _expect(SettlementKeys.EscrowRevokedKey.selector, VM.addr(KEY));
    }
}
