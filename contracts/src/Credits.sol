// SPDX-License-Identifier: UNLICENSED
pragma solidity ^0.8.28;

import {IERC20} from "@openzeppelin/contracts/token/ERC20/IERC20.sol";
import {SafeERC20} from "@openzeppelin/contracts/token/ERC20/utils/SafeERC20.sol";
import {ReentrancyGuardTransient} from "@openzeppelin/contracts/utils/ReentrancyGuardTransient.sol";

/// @title Tokens in and out
/// @notice Settling only credits accounts, so a recipient whom the token blocks stalls nobody else.
abstract contract Credits is ReentrancyGuardTransient {
    using SafeERC20 for IERC20;

    IERC20 private immutable _TOKEN;
    mapping(address account => uint256 amount) private _credits;

    /// @notice Settling `job` left `amount` for `account` to withdraw.
    event Credited(bytes32 indexed job, address indexed account, uint256 amount);
    /// @notice `account` was sent its whole credit.
    event Withdrawn(address indexed account, uint256 amount);

    error EscrowTokenNotContract();
    error EscrowInexactTransfer();
    error EscrowNothingToWithdraw();

    constructor(IERC20 token_) {
        if (address(token_).code.length == 0) revert EscrowTokenNotContract();
        _TOKEN = token_;
    }

    /// @notice Sends `account` its whole credit. Anyone may call, since the tokens can go nowhere else.
    function withdraw(address account) external nonReentrant {
        uint256 amount = _credits[account];
        if (amount == 0) revert EscrowNothingToWithdraw();
        _credits[account] = 0;
        emit Withdrawn(account, amount);
        _TOKEN.safeTransfer(account, amount);
    }

    /// @notice What `account` can withdraw.
    function creditOf(address account) external view returns (uint256) {
        return _credits[account];
    }

    /// @notice The one token that this deployment holds.
    function token() public view returns (IERC20) {
        return _TOKEN;
    }

    /// @dev Takes exactly `amount` from the caller, and never from anyone else. Some tokens refuse to move zero.
    function _collect(uint256 amount) internal {
        if (amount == 0) return;
        uint256 held = _TOKEN.balanceOf(address(this));
        _TOKEN.safeTransferFrom(msg.sender, address(this), amount);
        if (_TOKEN.balanceOf(address(this)) != held + amount) revert EscrowInexactTransfer();
    }

    function _credit(bytes32 job, address account, uint256 amount) internal {
        if (amount == 0) return;
        _credits[account] += amount;
        emit Credited(job, account, amount);
    }
}
