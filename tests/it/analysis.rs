//! Source trees and mainstream languages.
