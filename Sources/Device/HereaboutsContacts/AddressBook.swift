#if canImport(Contacts)
    import Contacts
    import Foundation
    import HereaboutsModel
    @_exported import HereaboutsGuess

    /// The device's contacts, of which it reads the postal addresses and nothing else. Nothing is stored or sent.
    ///
    /// The app needs `NSContactsUsageDescription`.
    public struct AddressBook: Sendable {
        /// What came of asking.
        public enum Outcome: Hashable, Sendable {
            /// The best guess. It is nil if the addresses say too little, and `isLimited` if the person shared only some contacts.
            case read(StartingPoint?, isLimited: Bool)
            /// The person refused. Offer a search instead.
            case denied
            /// A restriction forbids it, the app lacks its Info.plist key, or the contacts could not be read.
            case unavailable
        }

        private let hasPurpose: Bool
        private let usesOwnCard: Bool

        /// Creates one, which does nothing until it is asked.
        public init() {
            #if os(macOS)
                let isMac = true
            #else
                let isMac = false
            #endif
            self.init(
                hasPurpose: Bundle.main.object(forInfoDictionaryKey: "NSContactsUsageDescription") != nil,
                usesOwnCard: isMac)
        }

        package init(hasPurpose: Bool, usesOwnCard: Bool) {
            (self.hasPurpose, self.usesOwnCard) = (hasPurpose, usesOwnCard)
        }

        /// Where the permission stands. Reading this shows no prompt.
        public var authorization: Authorization {
            switch CNContactStore.authorizationStatus(for: .contacts) {
            case .notDetermined: hasPurpose ? .notAsked : .unavailable
            case .denied: .denied
            case .restricted: .unavailable
            default: .granted
            }
        }

        /// Guesses where the person lives. Call it only when they ask, since it shows the system's prompt if that is unanswered.
        ///
        /// On a Mac, the address on the person's own card comes first.
        public func guess() async -> Outcome {
            if authorization == .notAsked { _ = try? await CNContactStore().requestAccess(for: .contacts) }
            guard authorization == .granted else { return authorization == .denied ? .denied : .unavailable }
            // Reading blocks.
            return await withCheckedContinuation { done in
                DispatchQueue.global(qos: .userInitiated).async { done.resume(returning: read()) }
            }
        }

        private func read() -> Outcome {
            let (store, keys) = (CNContactStore(), [CNContactPostalAddressesKey as any CNKeyDescriptor])
            // The only other status that allows reading is iOS 18's limited one.
            let isLimited = CNContactStore.authorizationStatus(for: .contacts) != .authorized
            #if os(macOS) || os(Linux)
                if usesOwnCard, let card = try? store.unifiedMeContactWithKeys(toFetch: keys),
                    let own = StartingPoint(ownAddresses: Self.addresses(of: card))
                {
                    return .read(own, isLimited: isLimited)
                }
            #endif
            var contacts: [[PostalAddress]] = []
            do {
                try store.enumerateContacts(with: CNContactFetchRequest(keysToFetch: keys)) { contact, _ in
                    contacts.append(Self.addresses(of: contact))
                }
            } catch {
                return authorization == .denied ? .denied : .unavailable
            }
            return .read(AddressTally(contacts).guess, isLimited: isLimited)
        }

        private static func addresses(of contact: CNContact) -> [PostalAddress] {
            contact.postalAddresses.map { labelled in
                let address = labelled.value
                // The code is the device's own country if none was chosen, so a name that was typed comes first.
                return PostalAddress(
                    street: address.street, city: address.city, region: address.state, postalCode: address.postalCode,
                    country: address.country.isEmpty ? address.isoCountryCode : address.country,
                    kind: labelled.label == CNLabelHome ? .home : labelled.label == CNLabelWork ? .work : .other)
            }
        }
    }
#endif
