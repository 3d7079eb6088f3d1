// SPDX-License-Identifier: UNLICENSED
pragma solidity ^0.8.28;

import {ECDSA} from "@openzeppelin/contracts/utils/cryptography/ECDSA.sol";

/// @title The service's settlement keys
/// @notice One key is current. The key admin can replace it and revoke any key, and has no other power.
abstract contract SettlementKeys {
    address private immutable _KEY_ADMIN;
    address private _currentKey;
    uint16 private _currentSerial;
    mapping(uint16 serial => address key) private _keys;
    mapping(address key => bool revoked) private _revoked;

    /// @notice From now on only `key` signs terms. Earlier keys still speak for the jobs whose terms they signed.
    event KeyRotated(address indexed key);
    /// @notice `key` signs nothing more, and none of its unsettled verdicts takes effect without the reviewer.
    event KeyRevoked(address indexed key);

    error EscrowZeroAddress();
    error EscrowNotKeyAdmin();
    error EscrowRevokedKey(address key);
    /// @dev A signature over any other message recovers to a stranger, so it ends here too.
    error EscrowUnknownKey(address signer);

    modifier onlyKeyAdmin() {
        if (msg.sender != _KEY_ADMIN) revert EscrowNotKeyAdmin();
        _;
    }

    constructor(address key, address admin) {
        if (admin == address(0)) revert EscrowZeroAddress();
        _KEY_ADMIN = admin;
        _rotate(key);
    }

    /// @notice Makes `key` the current settlement key.
    function rotateKey(address key) external onlyKeyAdmin {
        _rotate(key);
    }

    /// @notice Revokes a key for good. If it is the current one, no job can be funded until the next rotation.
    function revokeKey(address key) external onlyKeyAdmin {
        _requireUnrevoked(key);
        _revoked[key] = true;
        emit KeyRevoked(key);
    }

    /// @notice The account that rotates and revokes keys, fixed at deployment.
    function keyAdmin() external view returns (address) {
        return _KEY_ADMIN;
    }

    /// @notice The current settlement key.
    function settlementKey() external view returns (address) {
        return _currentKey;
    }

    /// @notice Whether `key` has been revoked.
    function isRevoked(address key) public view returns (bool) {
        return _revoked[key];
    }

    /// @dev The signer, who must be the current key or `jobKey`. ECDSA.recover never returns the zero address.
    function _recoverKey(bytes32 digest, bytes calldata signature, address jobKey) internal view returns (address key) {
        key = ECDSA.recoverCalldata(digest, signature);
        _requireUnrevoked(key);
        if (key != jobKey && key != _currentKey) revert EscrowUnknownKey(key);
    }

    function _serialOfCurrentKey() internal view returns (uint16) {
        return _currentSerial;
    }

    function _keyWithSerial(uint16 serial) internal view returns (address) {
        return _keys[serial];
    }

    function _requireUnrevoked(address key) internal view {
        if (_revoked[key]) revert EscrowRevokedKey(key);
    }

    function _rotate(address key) private {
        if (key == address(0)) revert EscrowZeroAddress();
        _requireUnrevoked(key);
        _currentKey = key;
        _keys[++_currentSerial] = key;
        emit KeyRotated(key);
    }
}
