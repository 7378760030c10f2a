import HereaboutsHTTP

/// Answers every request with the same body. Behind the server's own HTTP code, it shows the rate that the real server
/// would reach if working out an answer cost nothing.
struct FixedBodyResponder: Responder {
    private let response: Response

    init(bodyBytes: Int) {
        response = Response(body: [UInt8](repeating: UInt8(ascii: " "), count: bodyBytes))
    }

    func reply(to request: Request) -> Reply { .now(response) }

    func noteRefusal(_ error: HTTPError) {}
}
