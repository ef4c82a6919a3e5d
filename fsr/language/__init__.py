"""Words, dependency trees and frames."""
