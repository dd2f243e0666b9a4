import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.ForkJoinPool;
import org.languagetool.JLanguageTool;
import org.languagetool.Languages;

/** Prints LanguageTool's sentences a second. Arguments: threads, a warm-up file, a file to time. */
public class TimeLanguageTool {
  private static final String LANGUAGE = System.getProperty("language");
  private static final ThreadLocal<JLanguageTool> CHECKER =
      ThreadLocal.withInitial(() -> new JLanguageTool(Languages.getLanguageForShortCode(LANGUAGE)));

  /** Suggestions are computed on demand, and a corrector needs them. */
  private static int suggestions(String sentence) {
    try {
      return CHECKER.get().check(sentence).stream()
          .mapToInt(match -> match.getSuggestedReplacements().size())
          .sum();
    } catch (IOException error) {
      throw new UncheckedIOException(error);
    }
  }

  public static void main(String[] arguments) throws Exception {
    ForkJoinPool workers = new ForkJoinPool(Integer.parseInt(arguments[0]));
    double rate = 0;
    for (String file : List.of(arguments[1], arguments[2])) {
      List<String> sentences = Files.readAllLines(Path.of(file));
      long started = System.nanoTime();
      var checks = sentences.stream().map(line -> workers.submit(() -> suggestions(line))).toList();
      checks.forEach(check -> check.join());
      rate = sentences.size() * 1e9 / (System.nanoTime() - started);
    }
    System.out.println(rate);
  }
}
