// SPDX-License-Identifier: UNLICENSED
pragma solidity ^0.8.28;

import {Credits} from "../src/Credits.sol";
import {FixbondEscrow} from "../src/FixbondEscrow.sol";
import {Isolation, Outcome, State, Terms} from "../src/Job.sol";
import {SettlementKeys} from "../src/SettlementKeys.sol";
import {Fixture} from "./support/Fixture.sol";
import {Signing} from "./support/Signing.sol";
import {VM} from "./support/Vm.sol";

contract FundingTest is Fixture {
    function deploy(address token_, address key, address admin) external {
        _deploy(token_, key, admin);
    }

    function test_deploymentShowsItsSettings() external view {
        VM.assertEq(address(escrow.token()), address(token), "token");
        VM.assertEq(escrow.settlementKey(), VM.addr(KEY), "key");
        VM.assertEq(escrow.keyAdmin(), ADMIN, "admin");
        VM.assertEq(escrow.BURN(), BURN, "burn address");
        VM.assertEq(token.decimals(), 6, "decimals");
    }

    function test_deploymentNeedsATokenAKeyAndAnAdmin() external {
        VM.expectRevert(Credits.EscrowTokenNotContract.selector);
        this.deploy(STRANGER, STRANGER, ADMIN);
        VM.expectRevert(SettlementKeys.EscrowZeroAddress.selector);
        this.deploy(address(token), address(0), ADMIN);
        VM.expectRevert(SettlementKeys.EscrowZeroAddress.selector);
        this.deploy(address(token), STRANGER, address(0));
    }

    function test_fundingTakesTheBountyAndOpensTheJob() external {
        bytes memory signature = Signing.sign(KEY, _id());
        VM.prank(CLIENT);
        VM.assertEq(escrow.fund(terms, signature), _id(), "id");
        _assertState(State.Open, _now() + terms.claimWindow);
        VM.assertEq(_job().key, VM.addr(KEY), "key");
        VM.assertEq(token.balanceOf(CLIENT), WEALTH - BOUNTY, "client");
        VM.assertEq(token.balanceOf(address(escrow)), BOUNTY, "escrow");
    }

    function test_theSignatureBindsTheIsolation() external {
        terms.isolation = Isolation.Microvm;
        bytes memory signature = Signing.sign(KEY, _id());
        terms.isolation = Isolation.Container;
        VM.prank(CLIENT);
        (bool funded,) = address(escrow).call(abi.encodeCall(escrow.fund, (terms, signature)));
        VM.assertEq(funded ? 1 : 0, 0, "funded");
    }

    function test_anUnknownIsolationHasNoId() external view {
        bytes memory data = abi.encodeCall(escrow.jobId, (terms));
        for (uint8 number = 2; number <= 3; number++) {
            data[data.length - 1] = bytes1(number);
            (bool known,) = address(escrow).staticcall(data);
            VM.assertEq(known ? 1 : 0, number == 2 ? 1 : 0, "known");
        }
    }

    /// @dev The fuzzer would draw numbers that are no Isolation, so the terms come as words.
    function testFuzz_theIdIsTheTermsDigest(uint256[16] memory words) external view {
        uint16[16] memory bits = [256, 256, 160, 160, 256, 160, 256, 256, 256, 64, 32, 32, 32, 32, 32, 8];
        for (uint256 i = 0; i < 16; i++) {
            words[i] >>= 256 - bits[i];
        }
        words[15] %= 3;
        Terms memory any = abi.decode(abi.encode(words), (Terms));
        VM.assertEq(escrow.jobId(any), Signing.ofTerms(address(escrow), any), "id");
    }

    function test_refusesTermsThatTheServiceDidNotSign() external {
        _expect(SettlementKeys.EscrowUnknownKey.selector, VM.addr(STRANGER_KEY));
        _fundSignedBy(STRANGER_KEY);
    }

    function test_refusesTermsChangedAfterSigning() external {
        bytes memory signature = Signing.sign(KEY, _id());
        terms.task = OTHER;
        VM.expectPartialRevert(SettlementKeys.EscrowUnknownKey.selector);
        VM.prank(CLIENT);
        escrow.fund(terms, signature);
    }

    function test_nobodyElseCanSpendTheClientsApproval() external {
        bytes memory signature = Signing.sign(KEY, _id());
        _expect(FixbondEscrow.EscrowWrongCaller.selector, CLIENT);
        VM.prank(STRANGER);
        escrow.fund(terms, signature);
    }

    function test_fundingClosesAtFundBy() external {
        VM.warp(terms.fundBy);
        _expect(FixbondEscrow.EscrowTooLate.selector, terms.fundBy);
        _fund();
        VM.warp(terms.fundBy - 1);
        _fund();
        _assertState(State.Open, _now() + terms.claimWindow);
    }

    function test_refusesAnotherToken() external {
        terms.token = STRANGER;
        VM.expectRevert(FixbondEscrow.EscrowWrongToken.selector);
        _fund();
    }

    function test_refusesAReviewerWhoIsTheClientOrNobody() external {
        terms.reviewer = CLIENT;
        VM.expectRevert(FixbondEscrow.EscrowReviewerIsParty.selector);
        _fund();
        terms.reviewer = address(0);
        VM.expectRevert(SettlementKeys.EscrowZeroAddress.selector);
        _fund();
    }

    function test_refusesAZeroBounty() external {
        (terms.bounty, terms.bond) = (0, 0);
        VM.expectRevert(FixbondEscrow.EscrowZeroBounty.selector);
        _fund();
    }

    function test_theBondIsAtMostTheBounty() external {
        terms.bond = BOUNTY + 1;
        VM.expectRevert(FixbondEscrow.EscrowBondAboveBounty.selector);
        _fund();
        terms.bond = BOUNTY;
        _fund();
        _assertState(State.Open, _now() + terms.claimWindow);
    }

    function test_eachWindowIsOneSecondToNinetyDays() external {
        uint32[4] memory lengths = [uint32(0), 90 days + 1, 90 days, 1];
        for (uint256 window; window < 5; ++window) {
            for (uint256 i; i < 4; ++i) {
                terms.salt = bytes32(window * 4 + i);
                if (window == 0) terms.claimWindow = lengths[i];
                if (window == 1) terms.submitWindow = lengths[i];
                if (window == 2) terms.verdictWindow = lengths[i];
                if (window == 3) terms.disputeWindow = lengths[i];
                if (window == 4) terms.reviewWindow = lengths[i];
                if (i < 2) _expect(FixbondEscrow.EscrowWindowOutOfBounds.selector, lengths[i]);
                _fund();
            }
        }
        VM.assertEq(token.balanceOf(address(escrow)), 10 * BOUNTY, "funded jobs");
    }

    function test_onlyTheClientCancels() external {
        _fund();
        _expect(FixbondEscrow.EscrowWrongCaller.selector, CLIENT);
        VM.prank(ADMIN);
        escrow.cancel(terms);
        _cancel();
        _assertSettled(Outcome.Unwind, BOUNTY, 0, 0);
    }

    function test_otherTermsNameNoJob() external {
        _fund();
        terms.bounty *= 2;
        _expectState(State.None);
        _cancel();
    }
}
