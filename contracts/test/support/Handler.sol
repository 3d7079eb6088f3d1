// SPDX-License-Identifier: UNLICENSED
pragma solidity ^0.8.28;

import {Credits} from "../../src/Credits.sol";
import {FixbondEscrow} from "../../src/FixbondEscrow.sol";
import {Job, Outcome, State, Terms, Verdict} from "../../src/Job.sol";
import {Fixture} from "./Fixture.sol";
import {Vm, VM} from "./Vm.sol";

/// @dev Makes random calls, right and wrong, on several jobs at once, and keeps books of its own from the tokens that
/// moved and the events. It takes no deadline, and no word of who may be paid, from the contract.
contract Handler is Fixture {
    enum Call {
        Fund,
        Claim,
        Submit,
        Post,
        Dispute,
        Decide,
        Freeze,
        Cancel,
        Settle
    }

    struct Book {
        Terms terms;
        uint256 key;
        uint256 end;
        uint256 paidIn;
        uint256 paidOut;
        uint256 settlements;
        bool held;
        bool passed;
    }

    Book[] private _books;
    uint256 private _key = 100;
    uint256 public earlyPayments;
    uint256 public unearnedPayments;

    constructor() {
        setUp();
        _rotate(_key);
    }

    /// @dev Mostly the call that moves a job on, since calls at random would seldom get a job as far as a hold.
    function act(uint256 seed) external {
        uint256 r = uint256(keccak256(abi.encode(seed, _now(), token.balanceOf(address(escrow)))));
        Book storage book = _pick(r);
        terms = book.terms;
        State state = _job().state;
        bool onward = (r >> 8) % 3 != 0 && state != State.Settled;
        Call call = Call(onward ? uint256(state) : (r >> 16) % 9);
        // Often stand just before the deadline or on it, and more often once there is a verdict.
        if ((r >> 24) % (state >= State.Judged ? 3 : 12) == 0 && book.end > _now()) VM.warp(book.end - ((r >> 32) % 2));
        if (book.end != 0 && _now() >= book.end && (r >> 40) % 4 != 0) call = Call.Settle;

        // Change keys at the moments when that matters most.
        if (state == State.Submitted && (r >> 128) % 4 == 0) _rotate(++_key);
        if ((r >> 136) % (state == State.Held ? 6 : 60) == 0) _revokeAndReplace(book.key);

        uint256 key = (r >> 48) % 2 == 0 ? _key : book.key;
        uint256 before = token.balanceOf(address(escrow));
        VM.recordLogs();
        try this.make(call, key, r >> 56) {
            book.paidIn += token.balanceOf(address(escrow)) - before;
            _record(book, call, VM.getRecordedLogs());
            if (call == Call.Fund) book.key = _key;
            if (call == Call.Post) book.passed = _verdict(r >> 56) == Verdict.Pass && key == book.key;
        } catch {}
        if ((r >> 144) % 10 == 0) _withdraw(_accounts()[(r >> 152) % 3]);
    }

    function make(Call call, uint256 key, uint256 r) external {
        if (call == Call.Fund) _fundSignedBy(_key);
        if (call == Call.Claim) _claim(AGENT);
        if (call == Call.Submit) _submit();
        if (call == Call.Post) _post(_verdict(r), key);
        if (call == Call.Dispute) _dispute(r % 2 == 0 ? CLIENT : AGENT);
        if (call == Call.Decide) _decide(Outcome(1 + (r % 3)));
        if (call == Call.Freeze) _freeze(key);
        if (call == Call.Cancel) _cancel();
        if (call == Call.Settle) _settle();
    }

    /// @dev Uses only time, and calls by someone who is no party and has no key.
    function releaseEverything() external {
        // A revoked key's verdict takes two time-outs: one to the reviewer, and one from there.
        for (uint256 round; round < 2; ++round) {
            VM.warp(_now() + 90 days);
            for (uint256 i; i < _books.length; ++i) {
                if (_books[i].paidIn == 0 || _books[i].settlements > 0) continue;
                VM.prank(STRANGER);
                try escrow.settle(_books[i].terms) {} catch {}
            }
        }
        for (uint256 i; i < 3; ++i) {
            _withdraw(_accounts()[i]);
        }
    }

    function balance() external view returns (uint256) {
        return token.balanceOf(address(escrow));
    }

    function owed() external view returns (uint256 total) {
        for (uint256 i; i < _books.length; ++i) {
            if (_books[i].settlements == 0) total += _books[i].paidIn;
        }
        for (uint256 i; i < 3; ++i) {
            total += escrow.creditOf(_accounts()[i]);
        }
    }

    function jobsSettledWrongly() external view returns (uint256 count) {
        for (uint256 i; i < _books.length; ++i) {
            Book storage book = _books[i];
            if (book.settlements > 1 || book.paidOut != book.settlements * book.paidIn) ++count;
        }
    }

    function _record(Book storage book, Call call, Vm.Log[] memory logs) private {
        bool due = call == Call.Settle ? _now() >= book.end : call == Call.Decide ? book.held : call == Call.Cancel;
        for (uint256 i; i < logs.length; ++i) {
            if (logs[i].topics[0] == FixbondEscrow.Settled.selector) ++book.settlements;
            if (logs[i].topics[0] != Credits.Credited.selector) continue;
            book.paidOut += abi.decode(logs[i].data, (uint256));
            if (!due) ++earlyPayments;
        }
        Job memory job = _job();
        bool earned = call == Call.Decide || (book.passed && !escrow.isRevoked(VM.addr(book.key)));
        if (job.outcome == Outcome.Pay && !earned) ++unearnedPayments;
        if (job.state == State.Settled || book.held) return;
        uint32[5] memory windows =
            [terms.claimWindow, terms.submitWindow, terms.verdictWindow, terms.disputeWindow, terms.reviewWindow];
        book.end = _now() + windows[uint256(job.state) - 1];
        book.held = job.state == State.Held;
    }

    /// @dev One of the three newest jobs. Older ones are left wherever they stood.
    function _pick(uint256 r) private returns (Book storage book) {
        if (_books.length >= 3 && (r >> 160) % 10 != 0) return _books[_books.length - 1 - (r % 3)];
        terms.salt = bytes32(_books.length);
        terms.fundBy = type(uint64).max;
        terms.bounty = 1 + ((r >> 168) % 1e9);
        terms.deposit = ((r >> 200) % 3) * uint16(r >> 208);
        terms.bond = (terms.bounty * ((r >> 224) % 3)) / 2;
        // Short windows late in a job's life, so that reaching one job's deadline does not end all the others.
        (terms.claimWindow, terms.submitWindow, terms.verdictWindow) = (90 days, 60 days, 30 days);
        (terms.disputeWindow, terms.reviewWindow) = (uint32(1) + uint8(r >> 232), uint32(1) + uint16(r >> 240));
        book = _books.push();
        (book.terms, book.key) = (terms, _key);
    }

    function _revokeAndReplace(uint256 key) private {
        if (!escrow.isRevoked(VM.addr(key))) _revoke(key);
        _rotate(++_key);
    }

    function _withdraw(address account) private {
        if (escrow.creditOf(account) == 0) return;
        VM.prank(STRANGER);
        escrow.withdraw(account);
    }

    function _verdict(uint256 r) private pure returns (Verdict) {
        return [Verdict.Pass, Verdict.Pass, Verdict.Fail, Verdict.Fail, Verdict.Inconclusive][r % 5];
    }

    function _accounts() private pure returns (address[3] memory) {
        return [CLIENT, AGENT, BURN];
    }
}
