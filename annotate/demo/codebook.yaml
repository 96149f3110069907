instructions: |
  Judge the tone of the marked sentence: does the speaker present things as bad, as good, or neither?
  Use the sentences around it to understand it, but label **only the marked one**.

  Go by what the speaker means, not by single words.

  - Sarcasm takes the tone that is meant.
  - "The danger has passed" is positive.
  - If a sentence is mixed, choose the side that it ends on.
questions:
  - code: tone
    prompt: What is the tone of this sentence?
    type: ordinal
    categories:
      - code: neg
        name: Negative
        definition: Things are bad or getting worse, or someone is blamed.
        examples:
          - The scheme has been an expensive mess.
          - How clever of them to lose the files.
      - code: neu
        name: Neutral
        definition: Facts, questions and procedure, with no judgement.
        examples:
          - The committee sits on Tuesdays.
      - code: pos
        name: Positive
        definition: Things are good or getting better, or someone is praised.
        examples:
          - The new bridge is a credit to the town.
          - Accidents have never been rarer.
        counter_examples:
          - Another triumph, I am sure.
