import Nimhdl.EverySize.Theorem
import Nimhdl.Search.Commands
