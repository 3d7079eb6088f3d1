// SPDX-License-Identifier: UNLICENSED
pragma solidity ^0.8.28;

import {FixbondEscrow} from "../src/FixbondEscrow.sol";
import {State} from "../src/Job.sol";
import {Fixture} from "./support/Fixture.sol";
import {VM} from "./support/Vm.sol";

contract ClaimingTest is Fixture {
    function test_aClaimTakesTheDeposit() external {
        _reach(State.Claimed);
        VM.assertEq(_job().agent, AGENT, "agent");
        VM.assertEq(token.balanceOf(AGENT), WEALTH - DEPOSIT, "agent's balance");
    }

    function test_theLoserOfARaceToClaimPaysNothing() external {
        _reach(State.Claimed);
        _expectState(State.Claimed);
        _claim(STRANGER);
        VM.assertEq(token.balanceOf(STRANGER), WEALTH, "balance");
    }

    function test_neitherTheClientNorTheReviewerClaims() external {
        _fund();
        _enrich(terms.reviewer);
        VM.expectRevert(FixbondEscrow.EscrowAgentIsClient.selector);
        _claim(CLIENT);
        VM.expectRevert(FixbondEscrow.EscrowReviewerIsParty.selector);
        _claim(terms.reviewer);
    }

    function test_aListOfOneNeedsNoProof() external {
        terms.invited = _leaf(AGENT);
        _fund();
        VM.expectRevert(FixbondEscrow.EscrowNotInvited.selector);
        _claim(STRANGER);
        _claim(AGENT);
        VM.assertEq(_job().agent, AGENT, "agent");
    }

    function test_anInvitationDoesNotLetTheReviewerClaim() external {
        terms.invited = _leaf(terms.reviewer);
        _fund();
        VM.expectRevert(FixbondEscrow.EscrowReviewerIsParty.selector);
        _claim(terms.reviewer);
    }

    function testFuzz_aProofServesOnlyItsOwnAgent(address second, address third) external {
        VM.assume(second != STRANGER);
        bytes32[] memory proof = new bytes32[](2);
        (proof[0], proof[1]) = (_leaf(second), _leaf(third));
        terms.invited = _parent(_parent(_leaf(AGENT), proof[0]), proof[1]);
        _fund();
        VM.expectRevert(FixbondEscrow.EscrowNotInvited.selector);
        VM.prank(STRANGER);
        escrow.claim(terms, proof);
        VM.expectRevert(FixbondEscrow.EscrowNotInvited.selector);
        _claim(AGENT);
        VM.prank(AGENT);
        escrow.claim(terms, proof);
        VM.assertEq(_job().agent, AGENT, "agent");
    }

    function test_onlyTheAgentSubmits() external {
        _reach(State.Claimed);
        _expect(FixbondEscrow.EscrowWrongCaller.selector, AGENT);
        VM.prank(CLIENT);
        escrow.submit(terms, PATCH);
        _submit();
        VM.assertEq(_job().patch, PATCH, "patch");
    }

    function test_refusesAnEmptyDigest() external {
        _reach(State.Claimed);
        VM.expectRevert(FixbondEscrow.EscrowEmptyPatch.selector);
        VM.prank(AGENT);
        escrow.submit(terms, 0);
    }

    function _leaf(address agent) private pure returns (bytes32) {
        return keccak256(abi.encode(keccak256(abi.encode(agent))));
    }

    function _parent(bytes32 a, bytes32 b) private pure returns (bytes32) {
        return keccak256(a < b ? abi.encode(a, b) : abi.encode(b, a));
    }
}
