package dev.longbow.it.operators;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.longbow.core.backend.Accumulator;
import dev.longbow.core.backend.Backend;
import dev.longbow.core.backend.BackendFullException;
import dev.longbow.core.backend.BackendProvider;
import dev.longbow.core.backend.Chunk;
import dev.longbow.core.backend.ChunkStream;
import dev.longbow.core.backend.DeviceBackend;
import dev.longbow.core.backend.Evaluator;
import dev.longbow.core.backend.JoinTable;
import dev.longbow.core.device.RecoveringBackend;
import dev.longbow.core.expr.Expr;
import dev.longbow.core.operator.OperatorContext;
import dev.longbow.core.vector.Batch;
import dev.longbow.core.vector.BatchStream;
import dev.longbow.core.vector.IntVector;
import dev.longbow.it.Sessions;
import dev.longbow.it.operators.RefusingDevice.Faults;
import dev.longbow.it.operators.RefusingDevice.Site;
import java.io.Serializable;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.ServiceLoader;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntConsumer;
import java.util.stream.Stream;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.unsafe.types.UTF8String;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * Pipelines give the same rows wherever a device runs out of memory. The device is the GPU with
 * {@code -Dspark.longbow.backend=gpu}, and else the CPU back end standing in for one.
 */
class AllocationFailureTest {
  private static final boolean ON_GPU = "gpu".equals(System.getProperty("spark.longbow.backend"));
  private static final long NO_LIMIT = Long.MAX_VALUE;

  /** Less than an operator needs for all of its input. */
  private static final long TINY_BUDGET = 24 << 10;

  private static final List<RefusingDevice> DEVICES = new CopyOnWriteArrayList<>();

  private interface Work extends Runnable, Serializable {}

  @ParameterizedTest
  @EnumSource
  void anyOneAllocationMayFail(SmallPipeline pipeline) {
    inTask(
        () -> {
          List<String> expected = expected(pipeline);
          AtomicInteger calls = new AtomicInteger();
          run(pipeline, expected, NO_LIMIT, (site, rows) -> calls.incrementAndGet() < 0);
          for (int call = 0; call < calls.get(); call++) {
            AtomicInteger before = new AtomicInteger(call);
            run(pipeline, expected, NO_LIMIT, (site, rows) -> before.getAndDecrement() == 0);
          }
        });
  }

  @ParameterizedTest
  @EnumSource
  void theDeviceMayFillUpForGoodAtAnyTime(SmallPipeline pipeline) {
    inTask(
        () -> {
          List<String> expected = expected(pipeline);
          AtomicInteger calls = new AtomicInteger();
          run(pipeline, expected, NO_LIMIT, (site, rows) -> calls.incrementAndGet() < 0);
          for (int call = 0; call < calls.get(); call++) {
            AtomicInteger before = new AtomicInteger(call);
            // Room is left only to read a few rows at a time.
            String ranOn =
                run(
                    pipeline,
                    expected,
                    NO_LIMIT,
                    (site, rows) ->
                        before.getAndDecrement() <= 0
                            && site != Site.NEXT
                            && (site != Site.READ || rows > 60));
            assertThat(call > 0 || ranOn.equals("cpu")).isTrue();
          }
        });
  }

  @ParameterizedTest
  @EnumSource
  void allocationsMayFailAtRandomWhileOperatorsSpill(SmallPipeline pipeline) {
    inTask(
        () -> {
          List<String> expected = expected(pipeline);
          for (int seed = 0; seed < 8; seed++) {
            Random random = new Random(seed);
            int odds = 2 << seed;
            run(pipeline, expected, TINY_BUDGET, (site, rows) -> random.nextInt(odds) == 0);
          }
          assertThat(TaskContext.get().taskMetrics().diskBytesSpilled() > 0)
              .isEqualTo(
                  !Set.of(
                          SmallPipeline.DEFERRED_ERROR,
                          SmallPipeline.GLOBAL_AGGREGATE,
                          SmallPipeline.BROADCAST_OUTER)
                      .contains(pipeline));
        });
  }

  @ParameterizedTest
  @CsvSource({
    "FILTER_AND_SORT, UPLOAD",
    "FILTER_AND_SORT, FILTER",
    "FILTER_AND_SORT, ADD",
    "FILTER_AND_SORT, READ",
    "DEFERRED_ERROR, FILTER",
    "DEFERRED_ERROR, READ",
    "AGGREGATE, ADD",
    "BROADCAST_SEMI_AND_AGGREGATE, PROBE",
    "SHUFFLED_BUILD_ANTI, PROBE"
  })
  void aTaskStaysOnTheDeviceWhileHalvingHelps(SmallPipeline pipeline, Site tight) {
    inTask(
        () -> {
          AtomicInteger refusals = new AtomicInteger();
          Faults faults =
              (site, rows) -> site == tight && rows > 220 && refusals.incrementAndGet() > 0;
          assertThat(run(pipeline, expected(pipeline), NO_LIMIT, faults)).isEqualTo("device");
          assertThat(refusals).hasPositiveValue();
        });
  }

  @ParameterizedTest
  @CsvSource({"FILTER_AND_SORT, DRAIN", "AGGREGATE, DRAIN", "BROADCAST_OUTER, FINISH"})
  void aKernelThatCannotEndOnTheDeviceEndsOnTheHost(SmallPipeline pipeline, Site full) {
    inTask(
        () ->
            assertThat(run(pipeline, expected(pipeline), NO_LIMIT, (site, rows) -> site == full))
                .isEqualTo("cpu"));
  }

  @Test
  void aFailureInOneOperatorMovesTheStateOfAnotherOffTheDevice() {
    inTask(
        () -> {
          AtomicInteger probes = new AtomicInteger();
          List<Integer> openAtReads = new ArrayList<>();
          SmallPipeline pipeline = SmallPipeline.BROADCAST_SEMI_AND_AGGREGATE;
          run(
              pipeline,
              expected(pipeline),
              NO_LIMIT,
              (site, rows) -> {
                if (site == Site.READ) {
                  openAtReads.add(DEVICES.get(0).openKernels());
                }
                return site == Site.PROBE && probes.incrementAndGet() > 2;
              });
          // Of loader, table, prober and aggregator, only the loader of the last chunk stays.
          assertThat(openAtReads).startsWith(4).endsWith(1);
        });
  }

  @Test
  void tasksShareATableThatOneOfThemTakesToTheHost() {
    inTask(
        () -> {
          List<DataType> types = List.of(DataTypes.IntegerType);
          Batch keys = Batch.of(2, List.of(new IntVector(types.get(0), 2, new int[] {4, 5}, null)));
          AtomicInteger refusals = new AtomicInteger();
          RefusingDevice device =
              device((site, rows) -> site == Site.PROBE && refusals.getAndDecrement() > 0);
          List<Backend> tasks = Stream.generate(() -> recovering(device)).limit(3).toList();
          try (OperatorContext owner =
              new OperatorContext(device, TaskContext.get(), NO_LIMIT, () -> 0)) {
            List<Chunk> chunks =
                tasks.stream()
                    .map(task -> owner.own(task.load(BatchStream.of(List.of(keys)), types)).next())
                    .toList();
            JoinTable.Builder builder = owner.own(tasks.get(0).joinTable(types, List.of(0)));
            builder.add(chunks.get(0));
            JoinTable table = owner.own(builder.finish());
            List<JoinTable.Prober> probers =
                tasks.stream()
                    .map(task -> owner.own(table.prober(types, List.of(0), null, false)))
                    .toList();
            IntConsumer probe =
                i -> assertThat(probers.get(i).matching(chunks.get(i)).rows()).isEqualTo(2);
            probe.accept(0);
            refusals.set(1);
            probe.accept(1);
            probe.accept(0);
            probers.get(0).close();
            probe.accept(2);
            assertThat(tasks).map(Backend::ranOn).containsExactly("device", "cpu", "cpu");
          }
        });
  }

  @Test
  void aTaskWaitsForRoomAndFailsIfNoneComes() {
    SmallPipeline pipeline = SmallPipeline.DEFERRED_ERROR;
    inTask(
        () -> {
          AtomicInteger refusals = new AtomicInteger(40);
          Faults passing = (site, rows) -> site == Site.READ && refusals.getAndDecrement() > 0;
          run(pipeline, expected(pipeline), NO_LIMIT, passing);
          assertThatThrownBy(
                  () -> run(pipeline, List.of(), NO_LIMIT, (site, rows) -> site == Site.READ))
              .hasMessageContaining("no room for the work of one row");
        });
  }

  @ParameterizedTest
  @EnumSource
  void aGpuWhosePoolIsReallyFullGivesTheSameRows(SmallPipeline pipeline) {
    assumeTrue(ON_GPU, "Needs a GPU, and -Dspark.longbow.backend=gpu");
    inTask(
        () -> {
          DeviceBackend gpu = (DeviceBackend) open("gpu");
          try (OperatorContext hog =
              new OperatorContext(gpu, TaskContext.get(), NO_LIMIT, () -> 0)) {
            Accumulator spare = hog.own(gpu.sorter(List.of(DataTypes.StringType), List.of()));
            Accumulator rest = hog.own(gpu.sorter(List.of(DataTypes.StringType), List.of()));
            assertThat(occupy(gpu, spare, 128)).isTrue();
            for (int rows = 1 << 22; rows >= 32; ) {
              rows /= occupy(gpu, rest, rows) ? 1 : 2;
            }
            hog.release(spare);
            Backend backend = recovering(gpu);
            assertThat(pipeline.run(backend, NO_LIMIT)).isEqualTo(expected(pipeline));
          }
        });
  }

  /** Piles up 256 bytes a row; false if there is no room for them. */
  private static boolean occupy(Backend gpu, Accumulator pile, int rows) {
    Expr text = new Expr.Literal(UTF8String.blankString(256), DataTypes.StringType);
    try (ChunkStream chunks =
            gpu.load(BatchStream.of(List.of(Batch.of(rows, List.of()))), List.of());
        Evaluator project = gpu.project(List.of(text))) {
      pile.add(project.apply(Objects.requireNonNull(chunks.next())));
      return true;
    } catch (BackendFullException e) {
      return false;
    }
  }

  @AfterEach
  void nothingIsLeft() throws InterruptedException {
    List<RefusingDevice> devices = List.copyOf(DEVICES);
    DEVICES.clear();
    Leftovers.awaitNone(() -> devices.stream().anyMatch(device -> device.openKernels() > 0));
  }

  private static void inTask(Work work) {
    JavaSparkContext.fromSparkContext(Sessions.fresh().sparkContext())
        .parallelize(List.of(0), 1)
        .foreach(ignored -> work.run());
  }

  private static Backend open(String name) {
    return ServiceLoader.load(BackendProvider.class).stream()
        .map(ServiceLoader.Provider::get)
        .filter(provider -> provider.name().equals(name))
        .findFirst()
        .orElseThrow()
        .open();
  }

  private static List<String> expected(SmallPipeline pipeline) {
    List<String> rows = pipeline.run(open("cpu"), NO_LIMIT);
    assertThat(rows).isNotEmpty();
    return rows;
  }

  private static RefusingDevice device(Faults faults) {
    RefusingDevice device = new RefusingDevice(open(ON_GPU ? "gpu" : "cpu"), faults);
    DEVICES.add(device);
    return device;
  }

  private static Backend recovering(DeviceBackend device) {
    return new RecoveringBackend(device, open("cpu"), Duration.ofSeconds(1));
  }

  /** Checks the rows, and returns where the task ended up. */
  private static String run(
      SmallPipeline pipeline, List<String> expected, long memoryLimit, Faults faults) {
    Backend backend = recovering(device(faults));
    assertThat(pipeline.run(backend, memoryLimit)).isEqualTo(expected);
    return backend.ranOn();
  }
}
