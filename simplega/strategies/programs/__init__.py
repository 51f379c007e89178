"""For trees and GEP alike: curbing bloat, and tuning constants."""
