// SPDX-License-Identifier: UNLICENSED
pragma solidity ^0.8.28;

import {ECDSA} from "@openzeppelin/contracts/utils/cryptography/ECDSA.sol";
import {FixbondEscrow} from "../src/FixbondEscrow.sol";
import {Hold, State, Verdict} from "../src/Job.sol";
import {SettlementKeys} from "../src/SettlementKeys.sol";
import {Fixture} from "./support/Fixture.sol";
import {Signing} from "./support/Signing.sol";
import {VM} from "./support/Vm.sol";

contract VerdictsTest is Fixture {
    uint256 private constant CURVE_ORDER = 0xFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFEBAAEDCE6AF48A03BBFD25E8CD0364141;

    function setUp() public override {
        super.setUp();
        _reach(State.Submitted);
    }

    function test_aVerdictStartsTheWindowAndPaysNothing() external {
        _post(Verdict.Fail, KEY);
        _assertState(State.Judged, _now() + terms.disputeWindow);
        VM.assertEq(uint256(_job().verdict), uint256(Verdict.Fail), "verdict");
        VM.assertEq(_job().receipt, RECEIPT, "receipt");
        _assertCredits(0, 0, 0);
    }

    function test_inconclusiveIsHeldAtOnce() external {
        _post(Verdict.Inconclusive, KEY);
        _assertHeld(Hold.Inconclusive, _now() + terms.reviewWindow);
    }

    function test_refusesAVerdictReplayedOnAnotherJob() external {
        bytes32 digest = _verdictDigest(Verdict.Pass);
        terms.salt = OTHER;
        _reach(State.Submitted);
        _refused(digest);
    }

    function test_refusesAVerdictReplayedOnAnotherContract() external {
        bytes32 digest = _verdictDigest(Verdict.Pass);
        address first = address(escrow);
        escrow = _deploy(address(token), VM.addr(KEY), ADMIN);
        _enrich(CLIENT);
        _enrich(AGENT);
        _reach(State.Submitted);
        _refused(digest);
        _refused(Signing.ofVerdict(first, _id(), PATCH, AGENT, Verdict.Pass, RECEIPT));
    }

    function test_refusesAVerdictReplayedOnAnotherChain() external {
        bytes32 digest = _verdictDigest(Verdict.Pass);
        VM.chainId(11_155_111);
        _reach(State.Submitted);
        _refused(digest);
    }

    function test_refusesAVerdictFromShadowMode() external {
        (bytes32 id, uint256 chain) = (_id(), VM.getChainId());
        VM.chainId(0);
        bytes32 digest = Signing.ofVerdict(address(escrow), id, PATCH, AGENT, Verdict.Pass, RECEIPT);
        VM.chainId(chain);
        _refused(digest);
    }

    function testFuzz_refusesAVerdictForAnotherPatch(bytes32 patch) external {
        VM.assume(patch != PATCH);
        _refused(Signing.ofVerdict(address(escrow), _id(), patch, AGENT, Verdict.Pass, RECEIPT));
    }

    function testFuzz_refusesAVerdictForAnotherPayee(address payee) external {
        VM.assume(payee != AGENT);
        _refused(Signing.ofVerdict(address(escrow), _id(), PATCH, payee, Verdict.Pass, RECEIPT));
    }

    function test_refusesAVerdictForAnotherReceipt() external {
        _refused(Signing.ofVerdict(address(escrow), _id(), PATCH, AGENT, Verdict.Pass, OTHER));
    }

    function test_refusesAFailPostedAsAPass() external {
        _refused(_verdictDigest(Verdict.Fail));
    }

    function test_refusesAVerdictByTheReviewer() external {
        _expect(SettlementKeys.EscrowUnknownKey.selector, terms.reviewer);
        _post(Verdict.Pass, REVIEWER_KEY);
    }

    function test_refusesAVerdictOutsideOneToThree() external {
        VM.expectRevert(FixbondEscrow.EscrowEmptyVerdict.selector);
        _post(Verdict.None, KEY);
        (bool accepted, bytes memory reason) =
            address(escrow).call(abi.encodeWithSelector(escrow.postVerdict.selector, terms, 4, RECEIPT, ""));
        VM.assertTrue(!accepted && reason.length == 0, "the ABI decoder refuses 4");
    }

    function test_refusesHighAndShortSignatures() external {
        (uint8 v, bytes32 r, bytes32 s) = VM.sign(KEY, _verdictDigest(Verdict.Pass));
        VM.expectPartialRevert(ECDSA.ECDSAInvalidSignatureS.selector);
        escrow.postVerdict(terms, Verdict.Pass, RECEIPT, abi.encodePacked(r, CURVE_ORDER - uint256(s), 55 - v));
        VM.expectPartialRevert(ECDSA.ECDSAInvalidSignatureLength.selector);
        escrow.postVerdict(terms, Verdict.Pass, RECEIPT, abi.encodePacked(r, s));
    }

    function test_aSignatureOfZerosIsNotTheZeroAddress() external {
        terms.salt = OTHER;
        VM.expectRevert(ECDSA.ECDSAInvalidSignature.selector);
        VM.prank(CLIENT);
        escrow.fund(terms, new bytes(65));
    }

    function _refused(bytes32 digest) private {
        VM.expectPartialRevert(SettlementKeys.EscrowUnknownKey.selector);
        escrow.postVerdict(terms, Verdict.Pass, RECEIPT, Signing.sign(KEY, digest));
    }
}
