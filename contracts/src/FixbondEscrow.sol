// SPDX-License-Identifier: UNLICENSED
pragma solidity ^0.8.28;

import {IERC20} from "@openzeppelin/contracts/token/ERC20/IERC20.sol";
import {EIP712} from "@openzeppelin/contracts/utils/cryptography/EIP712.sol";
import {MerkleProof} from "@openzeppelin/contracts/utils/cryptography/MerkleProof.sol";
import {SignatureChecker} from "@openzeppelin/contracts/utils/cryptography/SignatureChecker.sol";
import {Credits} from "./Credits.sol";
import {Hold, Job, Outcome, Record, State, Terms, Verdict} from "./Job.sol";
import {Messages} from "./Messages.sol";
import {SettlementKeys} from "./SettlementKeys.sol";

/// @title Escrow for bug fixes
/// @notice Holds a bounty until a signed verdict has outlasted its dispute window, or a reviewer has decided.
/// Unaudited: use it only with tokens that are worth nothing.
contract FixbondEscrow is EIP712, SettlementKeys, Credits {
    /// @notice Where forfeits go. It is a constant so that not even the deployer can gain from one.
    address public constant BURN = 0x000000000000000000000000000000000000dEaD;
    /// @notice The longest that a job can stay in one state.
    uint32 public constant MAX_WINDOW = 90 days;

    mapping(bytes32 id => Record job) private _jobs;

    /// @notice The job is Open. This is the chain's only full copy of its terms.
    event Funded(bytes32 indexed job, address indexed client, Terms terms, address key, uint48 deadline);
    /// @notice The client took the job back. Settled follows.
    event Cancelled(bytes32 indexed job);
    /// @notice An agent paid the deposit.
    event Claimed(bytes32 indexed job, address indexed agent, uint48 deadline);
    /// @notice The agent committed to a patch.
    event Submitted(bytes32 indexed job, bytes32 patch, uint48 deadline);
    /// @notice A verdict was posted. Held follows at once if it is one that cannot settle by itself.
    event Judged(bytes32 indexed job, Verdict verdict, bytes32 receipt, address key, uint48 deadline);
    /// @notice The job waits for its reviewer. It comes a second time when a disputed job is frozen.
    event Held(bytes32 indexed job, Hold hold, uint48 deadline);
    /// @notice The reviewer's decision was posted. Settled follows.
    event Decided(bytes32 indexed job, Outcome outcome, bytes32 reason);
    /// @notice The job is over. Credited follows for each amount.
    event Settled(bytes32 indexed job, Outcome outcome);

    error EscrowWrongState(State state);
    error EscrowTooLate(uint64 deadline);
    error EscrowTooEarly(uint64 deadline);
    error EscrowWrongCaller(address expected);
    error EscrowWrongToken();
    error EscrowZeroBounty();
    error EscrowBondAboveBounty();
    error EscrowWindowOutOfBounds(uint32 window);
    error EscrowReviewerIsParty();
    error EscrowAgentIsClient();
    error EscrowNotInvited();
    error EscrowEmptyPatch();
    error EscrowEmptyVerdict();
    error EscrowEmptyOutcome();
    error EscrowNotSignedByReviewer();

    constructor(IERC20 token_, address settlementKey_, address keyAdmin_)
        EIP712("fixbond", "1")
        SettlementKeys(settlementKey_, keyAdmin_)
        Credits(token_)
    {}

    /// @notice The client pays the bounty, on terms that the current settlement key signed. Terms serve only once.
    function fund(Terms calldata terms, bytes calldata signature) external nonReentrant returns (bytes32 id) {
        id = jobId(terms);
        Record storage job = _jobs[id];
        if (job.state != State.None) revert EscrowWrongState(job.state);
        _requireBefore(terms.fundBy);
        _requireCaller(terms.client);
        _requireSound(terms);
        address key = _recoverKey(id, signature, address(0));
        job.keySerial = _serialOfCurrentKey();
        _enter(job, State.Open, terms.claimWindow);
        emit Funded(id, msg.sender, terms, key, job.deadline);
        _collect(terms.bounty);
    }

    /// @notice The client takes back a job that nobody has claimed.
    function cancel(Terms calldata terms) external nonReentrant {
        (bytes32 id,) = _running(terms, State.Open);
        _requireCaller(terms.client);
        emit Cancelled(id);
        _settle(id, terms, Outcome.Unwind, false);
    }

    /// @notice The caller becomes the job's agent and pays the deposit. `proof` is empty for a public job.
    function claim(Terms calldata terms, bytes32[] calldata proof) external nonReentrant {
        (bytes32 id, Record storage job) = _running(terms, State.Open);
        if (msg.sender == terms.client) revert EscrowAgentIsClient();
        if (msg.sender == terms.reviewer) revert EscrowReviewerIsParty();
        if (!_isInvited(terms.invited, proof)) revert EscrowNotInvited();
        // A thief may have written these terms and chosen their reviewer.
        _requireUnrevoked(_keyOf(job));
        job.agent = msg.sender;
        _enter(job, State.Claimed, terms.submitWindow);
        emit Claimed(id, msg.sender, job.deadline);
        _collect(terms.deposit);
    }

    /// @notice The agent commits to the SHA-256 of one patch.
    function submit(Terms calldata terms, bytes32 patch) external nonReentrant {
        (bytes32 id, Record storage job) = _running(terms, State.Claimed);
        _requireCaller(job.agent);
        if (patch == 0) revert EscrowEmptyPatch();
        job.patch = patch;
        _enter(job, State.Submitted, terms.verdictWindow);
        emit Submitted(id, patch, job.deadline);
    }

    /// @notice Anyone posts the service's signed verdict on the job's patch and agent.
    /// @dev A key that came after the terms is heard, but only the reviewer can act on its word. Otherwise the key
    /// admin could install a key of its own and pay itself the bounties that are already here.
    function postVerdict(Terms calldata terms, Verdict verdict, bytes32 receipt, bytes calldata signature)
        external
        nonReentrant
    {
        (bytes32 id, Record storage job) = _running(terms, State.Submitted);
        if (verdict == Verdict.None) revert EscrowEmptyVerdict();
        bytes32 digest = _hashTypedDataV4(Messages.hashVerdict(id, job, verdict, receipt));
        address key = _recoverKey(digest, signature, _keyOf(job));
        job.verdict = verdict;
        job.receipt = receipt;
        _enter(job, State.Judged, terms.disputeWindow);
        emit Judged(id, verdict, receipt, key, job.deadline);
        if (verdict == Verdict.Inconclusive) _hold(id, terms, Hold.Inconclusive);
        else if (key != _keyOf(job)) _hold(id, terms, Hold.UntrustedKey);
    }

    /// @notice The client disputes a PASS, or the agent a FAIL, and pays the bond.
    function dispute(Terms calldata terms) external nonReentrant {
        (bytes32 id, Record storage job) = _running(terms, State.Judged);
        _requireCaller(_loser(job, terms));
        job.disputed = true;
        _hold(id, terms, Hold.Dispute);
        _collect(terms.bond);
    }

    /// @notice Anyone posts the service's signed doubt about the job's receipt.
    /// @dev A disputed job can still be frozen, with its deadline unchanged: a frozen FAIL unwinds where a disputed
    /// one stands, and an agent must not lose that by having disputed first.
    function freeze(Terms calldata terms, bytes calldata signature) external nonReentrant {
        bytes32 id = jobId(terms);
        Record storage job = _jobs[id];
        if (job.state != (job.hold == Hold.Dispute ? State.Held : State.Judged)) revert EscrowWrongState(job.state);
        _requireBefore(job.deadline);
        _recoverKey(_hashTypedDataV4(Messages.hashFreeze(id, job)), signature, _keyOf(job));
        _hold(id, terms, Hold.Freeze);
    }

    /// @notice Anyone posts the reviewer's signed decision on a held job. `reason` is the SHA-256 of its text.
    function decide(Terms calldata terms, Outcome outcome, bytes32 reason, bytes calldata signature)
        external
        nonReentrant
    {
        (bytes32 id, Record storage job) = _running(terms, State.Held);
        if (outcome == Outcome.None) revert EscrowEmptyOutcome();
        bytes32 digest = _hashTypedDataV4(Messages.hashDecision(id, job, outcome, reason));
        if (!SignatureChecker.isValidSignatureNow(terms.reviewer, digest, signature)) {
            revert EscrowNotSignedByReviewer();
        }
        emit Decided(id, outcome, reason);
        _settle(id, terms, outcome, outcome == _outcomeOf(job.verdict));
    }

    /// @notice Anyone ends a job whose deadline has come. One case does not end yet: a Judged job whose key has been
    /// revoked goes to its reviewer, since the client may already have an honest agent's fix.
    function settle(Terms calldata terms) external nonReentrant {
        bytes32 id = jobId(terms);
        Record storage job = _jobs[id];
        if (job.state == State.None || job.state == State.Settled) revert EscrowWrongState(job.state);
        if (block.timestamp < job.deadline) revert EscrowTooEarly(job.deadline);
        if (job.state == State.Judged && isRevoked(_keyOf(job))) _hold(id, terms, Hold.UntrustedKey);
        else _settle(id, terms, _outcomeOfTimeOut(job), false);
    }

    /// @notice The job's record. Its state is None if it was never funded.
    function getJob(bytes32 id) external view returns (Job memory) {
        Record storage job = _jobs[id];
        return Job({
            state: job.state,
            deadline: job.deadline,
            agent: job.agent,
            verdict: job.verdict,
            hold: job.hold,
            disputed: job.disputed,
            outcome: job.outcome,
            key: _keyOf(job),
            patch: job.patch,
            receipt: job.receipt
        });
    }

    /// @notice The EIP-712 digest of the terms, on this chain and for this contract.
    function jobId(Terms calldata terms) public view returns (bytes32) {
        return _hashTypedDataV4(Messages.hashTerms(terms));
    }

    function _enter(Record storage job, State state, uint32 window) private {
        job.state = state;
        job.deadline = uint40(block.timestamp) + window;
    }

    function _hold(bytes32 id, Terms calldata terms, Hold hold) private {
        Record storage job = _jobs[id];
        if (job.state != State.Held) _enter(job, State.Held, terms.reviewWindow);
        job.hold = hold;
        emit Held(id, hold, job.deadline);
    }

    /// @dev The only place where money changes owner. `confirmed` says that the reviewer agreed with the verdict.
    function _settle(bytes32 id, Terms calldata terms, Outcome outcome, bool confirmed) private {
        Record storage job = _jobs[id];
        job.state = State.Settled;
        job.deadline = 0;
        job.outcome = outcome;
        emit Settled(id, outcome);
        _credit(id, outcome == Outcome.Pay ? job.agent : terms.client, terms.bounty);
        if (job.agent != address(0)) _credit(id, outcome == Outcome.Refund ? BURN : job.agent, terms.deposit);
        if (job.disputed) _credit(id, confirmed ? BURN : _loser(job, terms), terms.bond);
    }

    function _outcomeOfTimeOut(Record storage job) private view returns (Outcome) {
        if (job.state == State.Claimed) return Outcome.Refund;
        if (job.hold == Hold.UntrustedKey || isRevoked(_keyOf(job))) return Outcome.Unwind;
        if (job.hold == Hold.Freeze && job.verdict == Verdict.Fail) return Outcome.Unwind;
        return _outcomeOf(job.verdict);
    }

    /// @dev Finds the job, which must be in `state` and before that state's deadline.
    function _running(Terms calldata terms, State state) private view returns (bytes32 id, Record storage job) {
        id = jobId(terms);
        job = _jobs[id];
        if (job.state != state) revert EscrowWrongState(job.state);
        _requireBefore(job.deadline);
    }

    function _keyOf(Record storage job) private view returns (address) {
        return _keyWithSerial(job.keySerial);
    }

    /// @dev The party whom a PASS or a FAIL goes against.
    function _loser(Record storage job, Terms calldata terms) private view returns (address) {
        return job.verdict == Verdict.Pass ? terms.client : job.agent;
    }

    function _isInvited(bytes32 invited, bytes32[] calldata proof) private view returns (bool) {
        bytes32 leaf = keccak256(bytes.concat(keccak256(abi.encode(msg.sender))));
        return invited == 0 || MerkleProof.verifyCalldata(proof, invited, leaf);
    }

    function _requireBefore(uint64 deadline) private view {
        if (block.timestamp >= deadline) revert EscrowTooLate(deadline);
    }

    function _requireCaller(address expected) private view {
        if (msg.sender != expected) revert EscrowWrongCaller(expected);
    }

    function _requireSound(Terms calldata terms) private view {
        if (terms.token != address(token())) revert EscrowWrongToken();
        if (terms.reviewer == address(0)) revert EscrowZeroAddress();
        if (terms.reviewer == terms.client) revert EscrowReviewerIsParty();
        if (terms.bounty == 0) revert EscrowZeroBounty();
        if (terms.bond > terms.bounty) revert EscrowBondAboveBounty();
        _requireWindow(terms.claimWindow);
        _requireWindow(terms.submitWindow);
        _requireWindow(terms.verdictWindow);
        _requireWindow(terms.disputeWindow);
        _requireWindow(terms.reviewWindow);
    }

    function _requireWindow(uint32 window) private pure {
        if (window == 0 || window > MAX_WINDOW) revert EscrowWindowOutOfBounds(window);
    }

    /// @dev With no verdict, or an INCONCLUSIVE one, everyone gets their own money back.
    function _outcomeOf(Verdict verdict) private pure returns (Outcome) {
        if (verdict == Verdict.Pass) return Outcome.Pay;
        if (verdict == Verdict.Fail) return Outcome.Refund;
        return Outcome.Unwind;
    }
}
