import Nimhdl.EverySize.Boardstore
import Nimhdl.EverySize.Replay
import Nimhdl.EverySize.Summary
import Nimhdl.EverySize.Theorem
import Nimhdl.EverySize.Witness
import Nimhdl.Search.Commands
