import HereaboutsHTTP
import HereaboutsText

/// The route behind the editor's Share dialog. The page works out a link, and this draws it as a QR code.
struct ShareRoutes: RouteGroup {
    /// A phone could hardly read a larger code from a poster.
    private static let longestLinkBytes = 1000

    var routes: [Route] {
        [Route("GET", "/editor/api/qr-code.svg", access: .person(.read), work: .reads, qrCode)]
    }

    private func qrCode(_ context: RequestContext) throws -> Response {
        let link = try context.queryText("link") ?? ""
        guard link.utf8.count <= Self.longestLinkBytes, let code = QRCode(link) else {
            throw FieldError("a QR code needs a link of 1 to \(Self.longestLinkBytes) bytes", field: "link")
        }
        return Response(type: "image/svg+xml", body: Array(code.svg.utf8)).sandboxed()
    }
}
