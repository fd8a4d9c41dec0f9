"""The JSON of speech-to-text services. None has names, or the date of the call."""

from bisect import bisect_right
from typing import Any

from transcripts.draft import Draft, Piece
from transcripts.errors import UnreadableError
from transcripts.formats.values import at, milliseconds, number, objects, text_of
from transcripts.source import Source

_Object = dict[str, Any]


def read_whisper(source: Source) -> Draft | None:
    """whisper.cpp and Hugging Face pipelines. The `segments` of Whisper and WhisperX are ordinary records."""
    if segments := [it for it in objects(at(source.json, "transcription")) if "offsets" in it]:
        starts = [milliseconds(at(segment, "offsets", "from")) for segment in segments]
    elif segments := [
        it for it in objects(at(source.json, "chunks")) if isinstance(it.get("timestamp"), list)
    ]:
        starts = [number(at(segment, "timestamp", 0)) for segment in segments]
    else:
        return None
    pieces = [
        Piece(text_of(segment.get("speaker")), text_of(segment.get("text")), start, place)
        for place, (segment, start) in enumerate(zip(segments, starts, strict=True), 1)
    ]
    return Draft("whisper", pieces)


def read_assemblyai(source: Source) -> Draft | None:
    document = source.json
    if at(document, "audio_url") is None or not {"utterances", "words", "status"} & document.keys():
        return None
    _check_finished(document)
    entries = objects(document.get("utterances")) or objects(document.get("words"))
    pieces = [
        Piece(
            text_of(entry.get("speaker")), text_of(entry.get("text")), milliseconds(entry.get("start")), place
        )
        for place, entry in enumerate(entries, 1)
    ]
    if not any(piece.label for piece in pieces) and (whole := text_of(document.get("text"))):
        pieces = [Piece(None, whole, pieces[0].start if pieces else None, 1)]
    return Draft("assemblyai", pieces) if pieces else None


def read_deepgram(source: Source) -> Draft | None:
    channels = objects(at(source.json, "results", "channels"))
    if not channels:
        return None
    entries = objects(at(source.json, "results", "utterances")) or [
        {**entry, "channel": index}
        for index, channel in enumerate(channels)
        for entry in _deepgram_entries(at(channel, "alternatives", 0))
    ]
    pieces = []
    for place, entry in enumerate(entries, 1):
        label = text_of(entry.get("speaker"))
        if len(channels) > 1:  # each channel numbers its speakers from 0
            label = f"Channel {text_of(entry.get('channel'))}" + (
                f"-{label}" if label not in ("", "0") else ""
            )
        sentences = " ".join(text_of(sentence.get("text")) for sentence in objects(entry.get("sentences")))
        text = sentences or text_of(
            entry.get("transcript") or entry.get("punctuated_word") or entry.get("word")
        )
        pieces.append(Piece(label, text, number(entry.get("start")), place))
    return Draft("deepgram", _in_time_order(pieces) if len(channels) > 1 else pieces)


def read_aws(source: Source) -> Draft | None:
    results = at(source.json, "results")
    if at(results, "transcripts") is None:
        return None
    _check_finished(source.json)
    if channels := objects(at(results, "channel_labels", "channels")):
        words = [
            word
            for channel in channels
            for word in _aws_words(objects(channel.get("items")), text_of(channel.get("channel_label")))
        ]
        return Draft("aws-transcribe", _in_time_order(words))
    pieces = _aws_words(objects(results.get("items")), "")
    _label_by_time(pieces, objects(at(results, "speaker_labels", "segments")))
    pieces = pieces or [
        Piece(
            text_of(it.get("speaker_label")),
            text_of(it.get("transcript")),
            number(it.get("start_time")),
            place,
        )
        for place, it in enumerate(objects(results.get("audio_segments") or results["transcripts"]), 1)
    ]
    return Draft("aws-transcribe", pieces)


def _deepgram_entries(alternative: Any) -> list[_Object]:
    paragraphs = objects(at(alternative, "paragraphs", "paragraphs"))
    return paragraphs or objects(at(alternative, "words")) or objects([alternative])


def _aws_words(items: list[_Object], channel: str) -> list[Piece]:
    words: list[Piece] = []
    marks: list[list[str]] = []
    for place, item in enumerate(items, 1):
        text = text_of(at(item, "alternatives", 0, "content"))
        if item.get("type") == "punctuation" and words:
            marks[-1].append(text)
        else:
            label = channel or text_of(item.get("speaker_label"))
            words.append(Piece(label, text, number(item.get("start_time")), place))
            marks.append([])
    for word, punctuation in zip(words, marks, strict=True):
        word.text += "".join(punctuation)
    return words


def _label_by_time(words: list[Piece], segments: list[_Object]) -> None:
    """Older files name speakers only in a separate list of time spans."""
    spans = sorted((number(it.get("start_time")) or 0.0, text_of(it.get("speaker_label"))) for it in segments)
    for word in words:
        if spans and not word.label and word.start is not None:
            word.label = spans[max(0, bisect_right(spans, word.start, key=lambda span: span[0]) - 1)][1]


def _in_time_order(pieces: list[Piece]) -> list[Piece]:
    return sorted(pieces, key=lambda piece: piece.start or 0)


def _check_finished(document: _Object) -> None:
    status = text_of(document.get("status")).lower()
    if status in ("queued", "processing", "in_progress", "error", "failed"):
        raise UnreadableError(
            f'is a transcription job with the status "{status}"; fetch it once it has completed'
        )
