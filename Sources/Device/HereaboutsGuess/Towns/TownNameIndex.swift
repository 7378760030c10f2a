/// Every name of every town, in a hash table that ``Towns`` searches.
///
/// It is searched by a name's ``NameHash`` and not by the name, so that the many possible typos of a name can be tried
/// without making a string of each.
struct TownNameIndex: Sendable {
    struct Name: Sendable {
        /// The name in the standard spelling of ``Spelling/key(_:)``, such as "saintlouis" for "St. Louis".
        let key: String
        fileprivate let hash: UInt64
        /// The town's id, stored in 32 bits to save memory.
        fileprivate let compactTownID: Int32
        /// Whether it is one of the town's other names, such as "Cologne" for Köln.
        let isAlias: Bool
        /// The position in `names` of the name that was added before this one to the same bucket, or `endOfBucket`.
        fileprivate let previousInBucket: Int32

        var town: TownID { TownID(compactTownID) }
    }

    /// This many of a hash's top bits choose its bucket, so there are 262,144 buckets.
    private static let bucketBits = 18
    /// Stands for a position where a bucket has no more names.
    private static let endOfBucket: Int32 = -1

    /// Every name, in the order in which they were added. A search by prefix, which a hash cannot serve, scans this.
    private(set) var names: [Name] = []
    /// For each bucket, the position in `names` at which its linked list starts.
    private var newestInBucket = [Int32](repeating: endOfBucket, count: 1 << bucketBits)

    mutating func add(_ name: String, of town: TownID, isAlias: Bool) {
        let key = Spelling.key(name)
        let hash = NameHash.of(key.utf8)
        let bucket = Self.bucket(for: hash)
        names.append(
            Name(
                key: key, hash: hash, compactTownID: Int32(town), isAlias: isAlias,
                previousInBucket: newestInBucket[bucket]))
        newestInBucket[bucket] = Int32(names.count - 1)
    }

    /// Visits the names that have a hash, starting with the one that was added last. The names themselves are not
    /// compared, so two with the same 64-bit hash count as the same name.
    func forEachName(withHash hash: UInt64, _ visit: (Name) -> Void) {
        var position = newestInBucket[Self.bucket(for: hash)]
        while position != Self.endOfBucket {
            if names[Int(position)].hash == hash { visit(names[Int(position)]) }
            position = names[Int(position)].previousInBucket
        }
    }

    private static func bucket(for hash: UInt64) -> Int {
        Int(hash >> (UInt64.bitWidth - bucketBits))
    }
}
