"""What can be known of code in any language: its skeleton, data flow, effects, complexity and clones."""
