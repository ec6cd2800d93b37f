(* Exception messages, histories and the top-level handler. *)

signature MLTON_EXN =
  sig
    val addExnMessager : (exn -> string option) -> unit
    val history : exn -> string list
    val defaultTopLevelHandler : exn -> 'a
    val getTopLevelHandler : unit -> exn -> unit
    val setTopLevelHandler : (exn -> unit) -> unit
    val topLevelHandler : exn -> 'a
  end

structure MLtonExn : MLTON_EXN =
  struct
    val addExnMessager = ExnMessage.add

    val historyLine = _import "smelt_history_line" : string * int32 -> pointer;
    fun history e =
      let fun from i = case CString.fromC (historyLine (exnName e, i)) of "" => [] | line => line :: from (i + 1)
      in from 0 end

    fun defaultTopLevelHandler e = (TopLevel.defaultHandler e; raise e)
    val getTopLevelHandler = TopLevel.getHandler
    val setTopLevelHandler = TopLevel.setHandler
    fun topLevelHandler e = (TopLevel.uncaught e; raise e)
  end
