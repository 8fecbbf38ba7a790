"""The rules of the course's railway. A language model invented them, so do not travel by them."""

from typing import NamedTuple


class Rule(NamedTuple):
    number: str
    title: str
    text: str


RULES = [
    Rule("R1", "Luggage", "An adult may carry 20 kg of luggage, and a child 10 kg."),
    Rule("R2", "Bicycles", "A bicycle may be carried only if it is folded and packed in a bag."),
    Rule("R3", "Animals", "Pets are not allowed on board. Guide dogs travel free."),
    Rule("R4", "Children", "A child under 6 travels free without a seat. From 6 to 14 the fare is half."),
    Rule("R5", "Refunds", "A refund is free until 8 days before departure. After that the fee is 20%."),
    Rule("R6", "Changes", "A ticket can be changed once, for no fee, until the train departs."),
    Rule("R7", "Delays", "If a train arrives more than 60 minutes late, half of the fare is paid back."),
    Rule("R8", "Identity", "Passengers must show the passport or identity card that was used to book."),
    Rule("R9", "Boarding", "The ticket gates close 5 minutes before departure."),
    Rule("R10", "Smoking", "Smoking is banned on all trains, e-cigarettes included. The fine is 500 yuan."),
    Rule("R11", "Batteries", "A power bank may be carried if it is rated at 100 Wh or less."),
    Rule("R12", "Lost property", "Items left on a train are kept at its last station for 90 days."),
]
