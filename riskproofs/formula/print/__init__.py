"""The ways out: trees and numbers as text and as LaTeX."""
