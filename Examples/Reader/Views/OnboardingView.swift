import SwiftUI

/// The pages that explain each permission before iOS asks for it.
struct OnboardingView: View {
    /// Called after the last page.
    let finish: () -> Void
    @Environment(OnboardingModel.self) private var model
    @AccessibilityFocusState private var isTitleFocused: Bool
    @ScaledMetric(relativeTo: .largeTitle) private var symbolSize: CGFloat = 64

    var body: some View {
        // The page scrolls, so that the largest text sizes fit.
        ScrollView {
            if let page = model.page {
                VStack(spacing: 20) {
                    Image(systemName: page.symbol)
                        .font(.system(size: symbolSize))
                        .foregroundStyle(.tint)
                        .accessibilityHidden(true)
                    Text(page.title)
                        .font(.largeTitle.bold())
                        .accessibilityAddTraits(.isHeader)
                        .accessibilityFocused($isTitleFocused)
                    Text(page.text).font(.title3).foregroundStyle(.secondary)
                }
                .multilineTextAlignment(.center)
                .padding(.horizontal, 28)
                .padding(.top, 80)
            }
        }
        .safeAreaInset(edge: .bottom) {
            Button {
                Task {
                    await model.proceed()
                    if model.page == nil {
                        finish()
                    } else {
                        // VoiceOver starts again from the new page's title.
                        isTitleFocused = true
                    }
                }
            } label: {
                Text("Continue").frame(maxWidth: .infinity)
            }
            .buttonStyle(.borderedProminent)
            .controlSize(.large)
            .disabled(model.isAsking)
            .padding()
        }
    }
}
