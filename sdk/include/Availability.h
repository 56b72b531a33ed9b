// The SDK presents itself as that of macOS 15. Everything in it is always available, so the
// annotations that say otherwise expand to nothing.
#pragma once
