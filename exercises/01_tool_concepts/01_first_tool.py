"""Give the assistant a tool that prices a journey.

Travellers keep asking what a trip will cost. `ticket_price` is a bare function that no model can use yet.

1. Make `ticket_price` a tool, with a description of your own that has the word "price" in it.
2. Tell the model about the arguments: `train` is required text, and `passengers` is a whole number that
   defaults to 1.
3. Return the total in the form below. For a train that is not in `FARES`, return "No train G9.", with the
   number that was asked for.

    ticket_price.invoke({"train": "G7502", "passengers": 2})  ->  "2 x G7502: 146 yuan"
"""

from langchain.tools import tool

from toolcourse.kit import rail

FARES = {train["number"]: train["fare"] for train in rail.TRAINS}  # for one passenger, in yuan


def ticket_price(train, passengers):
    raise NotImplementedError
