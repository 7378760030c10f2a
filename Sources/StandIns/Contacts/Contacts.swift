// swift-format-ignore-file: AllPublicDeclarationsHaveDocumentation, AlwaysUseLowerCamelCase

// A stand-in for Apple's Contacts framework, so that the SDK's iOS code compiles and runs on Linux.
// Public names are Apple's own, and mean what Apple's documentation says. Each call goes to `contactsDaemon`, a fake of
// the iOS service behind the framework, which a test provides.

@_exported import Foundation

/// The part of the system that holds the address book. A test implements it.
package protocol ContactsDaemon: Sendable {
    var authorization: CNAuthorizationStatus { get }

    /// Acts out the permission prompt, and returns whether access was granted.
    func requestAccess() throws -> Bool
    /// Returns contacts with the fields that the keys name.
    ///
    /// - Parameter isOwn: Whether only the person's own card is wanted.
    func fetch(_ keys: [any CNKeyDescriptor], isOwn: Bool) throws -> [CNContact]
}

/// Set by a test. While it is nil, access is restricted and there are no contacts.
package nonisolated(unsafe) var contactsDaemon: (any ContactsDaemon)?

public enum CNEntityType: Int, Sendable {
    case contacts
}

public enum CNAuthorizationStatus: Int, Sendable {
    case notDetermined, restricted, denied, authorized, limited
}

public protocol CNKeyDescriptor {}

/// On Apple's platforms it is `NSString` that conforms, and casting a `String` bridges to that.
extension String: CNKeyDescriptor {}

public let CNContactPostalAddressesKey = "postalAddresses"
// These odd strings are the values that Apple's own constants have.
public let CNLabelHome = "_$!<Home>!$_"
public let CNLabelWork = "_$!<Work>!$_"

open class CNPostalAddress: NSObject {
    public let street: String
    public let city: String
    public let state: String
    // A test sets only the street, city and state. The other fields are fixed, as in an address that was typed on a US
    // device with no country chosen.
    public let postalCode = ""
    public let country = ""
    public let isoCountryCode = "us"

    package init(street: String, city: String, state: String) {
        self.street = street
        self.city = city
        self.state = state
    }
}

open class CNLabeledValue<Value>: NSObject {
    public let label: String?
    public let value: Value

    public init(label: String?, value: Value) {
        self.label = label
        self.value = value
    }
}

open class CNContact: NSObject {
    public let postalAddresses: [CNLabeledValue<CNPostalAddress>]

    package init(_ addresses: [CNLabeledValue<CNPostalAddress>]) {
        postalAddresses = addresses
    }
}

open class CNContactFetchRequest: NSObject {
    public let keysToFetch: [any CNKeyDescriptor]

    public init(keysToFetch: [any CNKeyDescriptor]) {
        self.keysToFetch = keysToFetch
    }
}

open class CNContactStore: NSObject {
    open class func authorizationStatus(for entityType: CNEntityType) -> CNAuthorizationStatus {
        contactsDaemon?.authorization ?? .restricted
    }

    open func requestAccess(for entityType: CNEntityType) async throws -> Bool {
        try contactsDaemon?.requestAccess() ?? false
    }

    open func enumerateContacts(
        with fetchRequest: CNContactFetchRequest, usingBlock block: (CNContact, UnsafeMutablePointer<ObjCBool>) -> Void
    ) throws {
        let contacts = try contactsDaemon?.fetch(fetchRequest.keysToFetch, isOwn: false) ?? []
        var shouldStop: ObjCBool = false
        for contact in contacts {
            block(contact, &shouldStop)
            if shouldStop.boolValue { break }
        }
    }

    /// Apple has this method on macOS only.
    open func unifiedMeContactWithKeys(toFetch keys: [any CNKeyDescriptor]) throws -> CNContact {
        // A person has at most one card of their own.
        // Any error will do when there is no card. `CancellationError` is not the one that Apple throws.
        guard let card = try contactsDaemon?.fetch(keys, isOwn: true).first else { throw CancellationError() }
        return card
    }
}
