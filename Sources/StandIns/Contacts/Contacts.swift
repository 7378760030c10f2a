// swift-format-ignore-file: AllPublicDeclarationsHaveDocumentation, AlwaysUseLowerCamelCase

@_exported import Foundation

package protocol ContactsDaemon: Sendable {
    var authorization: CNAuthorizationStatus { get }

    func requestAccess() throws -> Bool
    /// - Parameter isOwn: Whether only the person's own card is wanted.
    func fetch(_ keys: [any CNKeyDescriptor], isOwn: Bool) throws -> [CNContact]
}

package nonisolated(unsafe) var contactsDaemon: (any ContactsDaemon)?

public enum CNEntityType: Int, Sendable {
    case contacts
}

public enum CNAuthorizationStatus: Int, Sendable {
    case notDetermined, restricted, denied, authorized, limited
}

public protocol CNKeyDescriptor {}

/// On Apple's platforms it is `NSString` that conforms, and the cast bridges to it.
extension String: CNKeyDescriptor {}

public let CNContactPostalAddressesKey = "postalAddresses"
public let CNLabelHome = "_$!<Home>!$_"
public let CNLabelWork = "_$!<Work>!$_"

open class CNPostalAddress: NSObject {
    public let street: String
    public let city: String
    public let state: String
    public let postalCode = ""
    public let country = ""
    public let isoCountryCode = "us"

    package init(street: String, city: String, state: String) {
        (self.street, self.city, self.state) = (street, city, state)
    }
}

open class CNLabeledValue<Value>: NSObject {
    public let label: String?
    public let value: Value

    public init(label: String?, value: Value) {
        (self.label, self.value) = (label, value)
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
        var stop: ObjCBool = false
        for contact in try contactsDaemon?.fetch(fetchRequest.keysToFetch, isOwn: false) ?? [] where !stop.boolValue {
            block(contact, &stop)
        }
    }

    /// On macOS only.
    open func unifiedMeContactWithKeys(toFetch keys: [any CNKeyDescriptor]) throws -> CNContact {
        guard let card = try contactsDaemon?.fetch(keys, isOwn: true).first else { throw CancellationError() }
        return card
    }
}
