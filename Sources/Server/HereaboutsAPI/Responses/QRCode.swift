import CQRencode
import Synchronization

/// A QR code, which libqrencode makes. It is a square of *modules*, each of which is dark or light.
struct QRCode {
    /// The standard asks for a light border of four modules.
    private static let borderModules = 4
    /// How large a module is when a program opens the file. It can be scaled to any size.
    private static let modulePixels = 10
    /// Some builds of the library cannot be called from two threads at once.
    private static let library = Mutex(())

    private let width: Int
    /// Row by row, from the top left.
    private let isDark: [Bool]

    /// Nil if the text is empty or does not fit. The code can still be read when about 15% of it is damaged.
    init?(_ text: String) {
        // Version 0 asks for the smallest code that holds the text.
        let encoded = Self.library.withLock { _ -> (width: Int, isDark: [Bool])? in
            guard let code = QRcode_encodeString8bit(text, 0, QR_ECLEVEL_M) else { return nil }
            defer { QRcode_free(code) }
            let width = Int(code.pointee.width)
            // A module's lowest bit says whether it is dark.
            return (width, UnsafeBufferPointer(start: code.pointee.data, count: width * width).map { $0 & 1 == 1 })
        }
        guard let encoded else { return nil }
        width = encoded.width
        isDark = encoded.isDark
    }

    /// Black on white. It holds only numbers, and none of the text.
    var svg: String {
        let side = width + 2 * Self.borderModules
        let pixels = side * Self.modulePixels
        let squares = isDark.indices.filter { isDark[$0] }.map { index in
            "M\(index % width + Self.borderModules) \(index / width + Self.borderModules)h1v1h-1z"
        }
        return """
            <svg xmlns="http://www.w3.org/2000/svg" width="\(pixels)" height="\(pixels)" viewBox="0 0 \(side) \(side)" \
            shape-rendering="crispEdges"><rect width="\(side)" height="\(side)" fill="#fff"/>\
            <path fill="#000" d="\(squares.joined())"/></svg>

            """
    }
}
